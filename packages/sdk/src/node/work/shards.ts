// The shard files in a folder, and the job that merges them.

import { realpathSync } from "node:fs";
import { join } from "node:path";
import { countsOf } from "../../collections.js";
import type { RunContext } from "../../context.js";
import type { Shard } from "../../engine/keeping.js";
import { InputError } from "../../errors.js";
import { checkFormat, storedNames } from "../../stored/document.js";
import type { Spec } from "../../stored/spec.js";
import { listOf } from "../../wording.js";
import { analysisNamed, type Job } from "../job.js";
import { statusOf } from "../saving/manifest.js";
import { jobOfSpec } from "../spec-file.js";
import { checkpointsIn, namesIn, SHARDS, shardName } from "./folder.js";
import { differenceOf, type Identity, idOf, thisVersion } from "./identity.js";
import { inputsReader, type NotedInputs } from "./inputs.js";
import { otherInputs } from "./keeper.js";
import { bodyOf, RecordFile, WORK_FORMAT } from "./records.js";

export interface FoundShard extends Shard {
  path: string;
  identity: Identity;
  inputs: NotedInputs;
}

export function shardsIn(out: string): { sound: FoundShard[]; damaged: string[] } {
  const readInputs = inputsReader();
  const sound: FoundShard[] = [];
  const damaged: string[] = [];
  for (const name of namesIn(join(out, SHARDS)).filter((each) => /^\d+-of-\d+\.truer$/.test(each))) {
    const file = new RecordFile(join(out, SHARDS, name));
    try {
      const { path, records } = file;
      const run = records[0]?.heading;
      if (run?.kind === "run") checkFormat(path, run.formatVersion, WORK_FORMAT);
      const isWhole = !file.isDamaged && records.at(-1)?.heading.kind === "end";
      if (isWhole && run.kind === "run" && run.shard && name === `${shardName(run.shard)}.truer`) {
        sound.push({ ...run.shard, path, identity: run, inputs: readInputs(file) });
      } else damaged.push(path);
    } finally {
      file.close();
    }
  }
  return { sound: sound.sort((a, b) => a.index - b.index), damaged };
}

/** The numbers from 1 to `count` that `present` lacks. */
export const missingOf = (count: number, present: Set<number>): number[] =>
  Array.from({ length: count }, (_, at) => at + 1).filter((index) => !present.has(index));

/** "1-3" and "7" for 1, 2, 3 and 7. */
export function spansOf(ascending: number[]): string[] {
  const starts = ascending.filter((index, at) => ascending[at - 1] !== index - 1);
  const ends = ascending.filter((index, at) => ascending[at + 1] !== index + 1);
  return starts.map((start, at) => (start === ends[at] ? `${start}` : `${start}-${ends[at]}`));
}

export function refuseForeign(shards: FoundShard[], wanted: Identity, count: number, fix: string): void {
  const how = (shard: FoundShard) =>
    differenceOf(shard.identity, wanted) ??
    (shard.count === count ? undefined : `as one of ${shard.count} shards, not of ${count}`);
  const [first, ...others] = shards.filter(how);
  if (!first) return;
  const paths = others.map(({ path }) => path);
  const more = others.length ? ` ${listOf(paths, 3)} ${others.length > 1 ? "do" : "does"} not fit either.` : "";
  throw new InputError("foreign-shard", {
    culprit: first.path,
    problem: `${first.path} was made ${how(first)}.${more}`,
    fix,
  });
}

/** One of the largest group that agree, so that it is the odd ones that get the blame. */
function commonest(shards: FoundShard[], keyOf: (shard: FoundShard) => unknown): FoundShard {
  const keys = shards.map(keyOf);
  const counts = countsOf(keys);
  const most = Math.max(...counts.values());
  return shards[keys.findIndex((key) => counts.get(key) === most)];
}

function refuseMissing(out: string, shards: FoundShard[]): void {
  const [{ count, identity }] = shards;
  const missing = missingOf(count, new Set(shards.map(({ index }) => index)));
  if (!missing.length) return;
  const id = idOf(identity);
  const begun = new Set(checkpointsIn(out).flatMap((each) => (each.id === id ? each.part : [])));
  const unfinished = missing.filter((index) => begun.has(shardName({ index, count })));
  const named = (indices: number[]) => `${indices.length > 1 ? "Shards" : "Shard"} ${listOf(spansOf(indices), 40)}`;
  const more = unfinished.length
    ? ` ${named(unfinished)} began, and stopped or ${unfinished.length > 1 ? "are" : "is"} still running.`
    : "";
  throw new InputError("missing-shards", {
    culprit: out,
    problem: `${named(missing)} of ${count} ${missing.length > 1 ? "are" : "is"} missing from ${out}.${more}`,
    fix: `Run the command with --shard ${missing[0]}/${count}${missing.length > 1 ? " and so on" : ""}, or repeat truer slurm. Then merge again.`,
  });
}

function noShards(out: string): InputError {
  const [problem, fix] = !statusOf(out)
    ? [`There is no folder ${out}.`, "Give the folder that the shards had as --out."]
    : statusOf(join(out, storedNames.result)) && !checkpointsIn(out).length
      ? [`${out} holds a finished result, and no shards to merge.`, "Look at it with truer open."]
      : [`${out} holds no finished shards.`, "Give the folder that the shards had as --out, once they have finished."];
  return new InputError("no-shards", { culprit: out, problem, fix });
}

function specIn({ path }: FoundShard): Spec {
  const file = new RecordFile(path);
  try {
    return bodyOf(file.records.find(({ heading }) => heading.kind === "spec")?.read() as Buffer);
  } finally {
    file.close();
  }
}

export async function prepareMerge(out: string, context: RunContext = {}): Promise<Job> {
  const { sound, damaged } = shardsIn(out);
  if (damaged.length) {
    throw new InputError("damaged-shard", {
      culprit: damaged[0],
      problem: `${listOf(damaged, 5)} ${damaged.length > 1 ? "are" : "is"} damaged, cut short or renamed.`,
      fix: `Run ${damaged.length > 1 ? "those shards" : "that shard"} again.`,
    });
  }
  if (!sound.length) throw noShards(out);
  const { identity, count } = commonest(sound, (shard) => `${idOf(shard.identity)} ${shard.count}`);
  refuseForeign(sound, identity, count, "Run it again as the others were run, or remove the file if it is left over.");
  const ours = { ...identity, version: thisVersion };
  refuseForeign(sound.slice(0, 1), ours, count, "Merge with the version that made the shards, or run them again.");
  refuseMissing(out, sound);

  const usual = commonest(sound, ({ inputs }) => inputs);
  const spec = specIn(usual);
  const job = await jobOfSpec(spec, analysisNamed(spec.analysis), realpathSync(out), {
    ...context,
    allowChanged: true,
  });
  const hashes = new Map(Object.values(job.files).flatMap((files) => files.map(({ name, sha256 }) => [name, sha256])));
  if (job.changed.length) throw changedInputs(job.changed);
  // The keeper checks every file as the merge comes to it. This spares reading them all first.
  for (const { path, inputs } of sound) {
    for (const [name, sha256] of hashes) {
      if (sha256 && sha256 !== (inputs.get(name)?.sha256 ?? sha256)) throw otherInputs(path, name);
    }
  }
  return { ...job, shards: sound.map(({ path }) => path) };
}

const changedInputs = (paths: string[]) =>
  new InputError("input-changed", {
    culprit: paths[0],
    problem: `${listOf(paths, 5)} ${paths.length > 1 ? "have" : "has"} changed since shards were made from ${paths.length > 1 ? "them" : "it"}.`,
    fix: "Restore the earlier version, or run the shards again.",
  });
