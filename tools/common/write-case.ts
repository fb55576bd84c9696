import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { flagOf } from "@truer/sdk";
import type { Case } from "./cases.js";

export const wordsOf = (analysis: string, paths: Record<string, string[]>, options: Case["options"]): string[] => [
  analysis,
  ...Object.entries(paths).flatMap(([input, each]) => [flagOf(input), ...each]),
  ...Object.entries(options).flatMap(([name, value]) => (value === true ? flagOf(name) : [flagOf(name), `${value}`])),
];

/** Writes a case's files, and returns its arguments both by name and as a command line, for a run in `cwd`. */
export async function writeCase({ analysis, files, options }: Omit<Case, "name">, folder: string, cwd = ".") {
  const paths: Record<string, string[]> = {};
  for (const [input, each] of Object.entries(await files())) {
    paths[input] = each.map(({ name, bytes }) => {
      const path = join(folder, name);
      mkdirSync(dirname(resolve(cwd, path)), { recursive: true });
      writeFileSync(resolve(cwd, path), bytes);
      return path;
    });
  }
  return { args: { ...options, ...paths }, paths, words: wordsOf(analysis, paths, options) };
}
