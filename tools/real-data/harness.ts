import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";
import { attempt, CLI } from "../common/process.js";

export { truer } from "../common/process.js";

/** A path inside the data folder that TRUER_DATA names. */
export function data(...parts: string[]): string {
  const { TRUER_DATA, INIT_CWD = "." } = process.env;
  if (!TRUER_DATA) throw new Error("Set TRUER_DATA to the folder of public data sets.");
  return resolve(INIT_CWD, TRUER_DATA, ...parts);
}

/** Runs the built CLI as typed, and gives its status and output whether or not it succeeds. */
export const attemptTruer = (...args: string[]) => attempt(process.execPath, [CLI, ...args]);

/** An empty folder that is removed after the file's tests. Call it outside any test. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "truer-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
