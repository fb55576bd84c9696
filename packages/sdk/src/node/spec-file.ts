// From a run to its spec, and from a spec back to a job.

import { existsSync, realpathSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { addTo } from "../collections.js";
import type { RunContext } from "../context.js";
import { InputError } from "../errors.js";
import type { Analysis } from "../registry/analysis.js";
import { resolveOptions } from "../registry/options.js";
import type { Envelope } from "../registry/result.js";
import { storedNames } from "../stored/document.js";
import { lastingText } from "../stored/result.js";
import { parseSpec, SPEC_FORMAT, type Spec } from "../stored/spec.js";
import { specFilesOf } from "../stored/spec-files.js";
import { version } from "../version.js";
import { listOf } from "../wording.js";
import { sha256Of, sha256OfFile } from "./hash.js";
import type { Arguments, Job, Run } from "./job.js";
import { type Entry, hashOf, type LocatedSource } from "./ledger.js";
import { storedFile } from "./open.js";
import { fileSource } from "./sources.js";

/** Links to folders are followed, so that ".." means the same to us and to the system. A link to a file keeps its name. */
const truePath = (path: string): string =>
  existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;

export async function specWithoutResult(run: Pick<Run, "job" | "read">, folder: string): Promise<Spec> {
  const pathOf = ({ path }: Entry) => relative(folder, truePath(path)).split(sep).join("/");
  const files = await specFilesOf(run, pathOf, hashOf);
  const { analysis, options } = run.job;
  return { analysis: analysis.name, formatVersion: SPEC_FORMAT, version, options, folder, files, resultSha256: "" };
}

/** The spec of a run, for the real folder in which it will lie. */
export const specOf = async (run: Run, folder: string): Promise<Spec> => ({
  ...(await specWithoutResult(run, folder)),
  resultSha256: await sha256Of(lastingText(run.result)),
});

/** Where each of a spec's files now is: beside the spec as before, or else where it first was. */
const pathsIn = (spec: Spec, folder: string): string[] =>
  spec.files.map(
    (each) =>
      [folder, spec.folder].map((base) => resolve(base, each.path)).find(existsSync) ?? resolve(folder, each.path),
  );

async function readSpec(path: string) {
  const file = await storedFile(path, storedNames.spec);
  const { spec, analysis } = await parseSpec(file);
  return { spec, analysis, folder: dirname(realpathSync(file.name)) };
}

export interface Replay extends Job {
  /** The version of truer that wrote the spec. */
  version: string;
  /** The inputs whose bytes are no longer those in the spec. */
  changed: string[];
  /** Whether a result is, but for its timing, the one that was saved with the spec. */
  reproducedBy(result: Envelope<object>): Promise<boolean>;
}

type ReplayContext = RunContext & { allowChanged?: boolean };

function refuse(code: string, paths: string[], fault: [one: string, many: string], fix: string): void {
  if (!paths.length) return;
  const problem = `${listOf(paths, 5)} ${fault[Number(paths.length > 1)]}.`;
  throw new InputError(code, { culprit: paths[0], problem, fix });
}

/** The job that a spec describes. An input that has changed is refused, unless `allowChanged` is set. */
export async function prepareSpec(path: string, context: ReplayContext = {}): Promise<Replay> {
  const { spec, analysis, folder } = await readSpec(path);
  return jobOfSpec(spec, analysis, folder, context);
}

export async function jobOfSpec(
  spec: Spec,
  analysis: Analysis,
  folder: string,
  context: ReplayContext,
): Promise<Replay> {
  const paths = pathsIn(spec, folder);
  const options = resolveOptions(analysis.options, spec.options);
  const hashes: (string | undefined)[] = [];
  const [missing, changed] = [new Set<string>(), new Set<string>()];
  for (const [index, { sha256 }] of spec.files.entries()) {
    context.signal?.throwIfAborted();
    context.onProgress?.({ stage: "Checking the inputs", done: index, total: paths.length });
    const status = await stat(paths[index]).catch(() => undefined);
    if (!status?.isFile()) missing.add(paths[index]);
    else if (sha256) hashes[index] = await sha256OfFile(paths[index]);
    if (hashes[index] !== sha256) changed.add(paths[index]);
  }
  refuse(
    "input-missing",
    [...missing],
    ["is missing", "are missing"],
    "Put the spec's folder and its inputs back as they lay to each other.",
  );
  if (!context.allowChanged) {
    const since = "changed since the spec was written";
    refuse(
      "input-changed",
      [...changed],
      [`has ${since}`, `have ${since}`],
      "Restore the earlier version, or add --allow-changed to analyse what is there now.",
    );
  }

  const sourceAt = async (at: string, name: string, index?: number): Promise<LocatedSource> => {
    const source = await fileSource(at);
    const companions = new Map(spec.files[index ?? -1]?.companions?.map(({ as, file }) => [as, file]));
    const sibling = async (relativePath: string) => {
      const listed = companions.get(relativePath);
      if (listed !== undefined) return sourceAt(paths[listed], spec.files[listed].name, listed);
      const found = await source.sibling?.(relativePath);
      return found && sourceAt(resolve(found.name), posix.join(posix.dirname(name), relativePath));
    };
    return { ...source, name, path: at, sha256: hashes[index ?? -1], sibling };
  };
  const files = new Map<string, LocatedSource[]>();
  for (const [index, { input, name }] of spec.files.entries()) {
    if (input !== undefined) addTo(files, input, await sourceAt(paths[index], name, index));
  }
  return {
    analysis,
    options,
    files: Object.fromEntries(files),
    version: spec.version,
    changed: [...changed],
    reproducedBy: async (result) => (await sha256Of(lastingText(result))) === spec.resultSha256,
  };
}

const fromHere = (path: string) => (relative(".", path).startsWith("..") ? path : relative(".", path));

export async function savedArguments(path: string): Promise<Arguments> {
  const { spec, folder } = await readSpec(path);
  const paths = pathsIn(spec, folder);
  const inputs = new Set(spec.files.flatMap(({ input }) => input ?? []));
  const pathsOf = (input: string) => paths.filter((_, index) => spec.files[index].input === input).map(fromHere);
  return { ...spec.options, ...Object.fromEntries([...inputs].map((input) => [input, pathsOf(input)])) };
}
