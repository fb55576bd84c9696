import { resolve } from "node:path";

export { cli, truer } from "../common/process.js";
export { scratchFolder } from "../common/scratch-folder.js";

/** A path inside the data folder that TRUER_DATA names. */
export function data(...parts: string[]): string {
  const { TRUER_DATA, INIT_CWD = "." } = process.env;
  if (!TRUER_DATA) throw new Error("Set TRUER_DATA to the folder of public data sets.");
  return resolve(INIT_CWD, TRUER_DATA, ...parts);
}
