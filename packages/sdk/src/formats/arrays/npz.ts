import { readBytes } from "../bytes.js";
import type { Reader } from "../contents.js";
import { contentsOf, openNpy } from "./npy.js";
import { zipMembers } from "./zip.js";

export const read: Reader = async (source) => {
  const members = [];
  for (const [path, member] of zipMembers(source.name, await readBytes(source))) {
    if (path.endsWith(".npy") && !path.startsWith("__MACOSX/")) members.push(await openNpy(member, path.slice(0, -4)));
  }
  return contentsOf("NPZ", members);
};
