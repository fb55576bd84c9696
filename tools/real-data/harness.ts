import { resolve } from "node:path";
import { attempt, CLI } from "../common/process.js";

export { truer } from "../common/process.js";
export { scratchFolder } from "../common/scratch-folder.js";

/** A path inside the data folder that TRUER_DATA names. */
export function data(...parts: string[]): string {
  const { TRUER_DATA, INIT_CWD = "." } = process.env;
  if (!TRUER_DATA) throw new Error("Set TRUER_DATA to the folder of public data sets.");
  return resolve(INIT_CWD, TRUER_DATA, ...parts);
}

/** Runs the built CLI as typed, and gives its status and output whether or not it succeeds. */
export const attemptTruer = (...args: string[]) => attempt(process.execPath, [CLI, ...args]);
