import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { InputError } from "../errors.js";
import type { Source } from "../formats/source.js";
import { storedNames } from "../stored/document.js";
import { type Reopened, reopen } from "../stored/result.js";
import { finishPending } from "./saving/commit.js";
import { fileSource } from "./sources.js";

/** One of the files that --out writes, given its own path or its folder's. */
export async function storedFile(path: string, name: string): Promise<Source> {
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  if (isFolder) await finishPending(path);
  if (isFolder && !(await stat(join(path, name)).catch(() => undefined))) {
    throw new InputError("no-result", {
      culprit: path,
      problem: `${path} holds no ${name}.`,
      fix: "Give a folder that --out wrote.",
    });
  }
  return fileSource(isFolder ? join(path, name) : path);
}

export interface OpenedResult extends Reopened {
  /** The spec that was saved with it, if that is still there. */
  specPath?: string;
}

export async function openResult(path: string): Promise<OpenedResult> {
  const file = await storedFile(path, storedNames.result);
  // A result under another name, as from --json, has no claim to the files that lie beside it.
  const beside = (name: string) => (basename(file.name) === storedNames.result ? file.sibling?.(name) : undefined);
  return { ...(await reopen(file, await beside(storedNames.maps))), specPath: (await beside(storedNames.spec))?.name };
}
