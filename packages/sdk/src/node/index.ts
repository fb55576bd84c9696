// From paths to a result, and from a result to a folder. Whatever is heavy loads when it is first used.
import type { RunContext } from "../context.js";
import type { Source } from "../formats/source.js";
import type { TableOptions } from "../formats/tables/specs.js";
import type { ColumnSummary } from "../frontend/columns.js";
import type { Analysis, InputSpec } from "../registry/analysis.js";
import type { JobEstimate } from "./budget.js";
import { type Arguments, type Job, type JobContext, prepareJob, type Run, runJob } from "./job.js";
import type { OpenedResult } from "./open.js";
import type { Saved } from "./saving/save.js";
import type { SlurmOptions } from "./slurm/options.js";
import type { Invocation } from "./slurm/scripts.js";
import type { Submission } from "./slurm/submit.js";
import type { Replay } from "./spec-file.js";
import type { CacheSummary } from "./store/folder.js";
import type { ShardRun } from "./work/kept-run.js";

// The registry is here too, so that a command which needs nothing else starts without loading the main entry.
export { analyses } from "../analyses/list.js";
export { InputError } from "../errors.js";
export { inputsOf } from "../frontend/run.js";
export { flagOf, resolveOptions } from "../registry/options.js";
export type { Spec } from "../stored/spec.js";
export { version } from "../version.js";
export { missingNodeFlags } from "./address-space.js";
export { analysisNamed, canShard, type Job, runShard } from "./job.js";
export { parseSize } from "./sizes.js";
export { slurmOptions } from "./slurm/options.js";
export type {
  Arguments,
  CacheSummary,
  ColumnSummary,
  Invocation,
  JobContext,
  JobEstimate,
  OpenedResult,
  Replay,
  Run,
  Saved,
  ShardRun,
  SlurmOptions,
  Source,
  Submission,
};
export { prepareJob, runJob };

/**
 * Runs an analysis on files, and saves the result if `out` is given.
 *
 * @example
 * const { result } = await runFiles("correlate", { maps: "maps", table: "people.tsv", score: "anxiety" }, { out: "results" });
 */
export async function runFiles(analysis: Analysis | string, args: Arguments, context: JobContext = {}): Promise<Run> {
  const run = await runJob(await prepareJob(analysis, args), context);
  const [unmade] = context.out === undefined ? [] : (await saveRun(run, context.out, context)).unmade;
  if (unmade) throw new Error(`The result was saved, but without ${unmade.name}: ${unmade.reason}`);
  return run;
}

/** Writes the result, its spec, maps, tables and report in place of any earlier result. Other files are left alone. */
export const saveRun = async (run: Run, out: string, context?: RunContext): Promise<Saved> =>
  (await import("./saving/save.js")).saveRun(run, out, context);

/** Refuses a folder that a result could not be saved in. */
export const checkOut = async (out: string): Promise<void> => (await import("./saving/check.js")).checkOut(out);

/** The job that a spec file, or the folder holding it, describes. Its inputs are checked against their hashes. */
export const prepareSpec = async (path: string, context?: RunContext & { allowChanged?: boolean }): Promise<Replay> =>
  (await import("./spec-file.js")).prepareSpec(path, context);

/** The job that merges the shards in a folder: run it, and save it, with that folder as `out`. */
export const prepareMerge = async (out: string, context?: RunContext): Promise<Job> =>
  (await import("./work/shards.js")).prepareMerge(out, context);

/** Submits to Slurm those shards of a job that are neither finished nor in the queue, and their merge. */
export const submitJob = async (
  job: Job,
  invocation: Invocation,
  options: SlurmOptions,
  context: JobContext,
): Promise<Submission> => (await import("./slurm/submit.js")).submitJob(job, invocation, options, context);

/** The arguments of a saved run, with its files where they now are, as a start for another run. */
export const savedArguments = async (path: string): Promise<Arguments> =>
  (await import("./spec-file.js")).savedArguments(path);

/** Reopens a result.json, or the folder holding it. */
export const openResult = async (path: string): Promise<OpenedResult> => (await import("./open.js")).openResult(path);

/** The columns of one or more tables, for choosing among. */
export async function describeColumns(tables: string[], options?: TableOptions): Promise<ColumnSummary[]> {
  const sources = await findSources(tables, { holds: "table", many: true, description: "" });
  return (await import("../frontend/columns.js")).summariseColumns(sources, options);
}

export const fileSource = async (path: string): Promise<Source> => (await import("./sources.js")).fileSource(path);

/** The files that paths, globs, folders and lists name. */
export const findSources = async (patterns: string[], spec?: InputSpec): Promise<Source[]> =>
  (await import("./sources.js")).findSources(patterns, spec);

/** What a job would take on `context`'s threads and memory, which default to this machine's. */
export const estimateJob = async (job: Job, context: RunContext = {}): Promise<JobEstimate> =>
  (await import("./budget.js")).estimateJob(job, context);

/** Refuses, as the run would, a job for which memory or the disk is too small. */
export const requireRoomFor = async (estimate: JobEstimate, context: RunContext = {}): Promise<void> =>
  (await import("./budget.js")).requireRoomFor(estimate, context);

/** An estimate in a sentence or two. */
export const describeEstimate = async (estimate: JobEstimate): Promise<string[]> =>
  (await import("./budget.js")).describeEstimate(estimate);

/** Where the maps of studies larger than memory are kept, and how much they take. */
export const describeCache = async (): Promise<CacheSummary> => (await import("./store/folder.js")).describeCache();

/** Removes those maps, and returns what was removed. */
export const clearCache = async (): Promise<CacheSummary> => (await import("./store/folder.js")).clearCache();
