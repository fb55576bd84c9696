// Every resampling analysis gives the same bits whole, resumed and in shards.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { analyses, canShard, estimateJob, prepareJob, prepareMerge, runJob, runShard } from "@truer/sdk/node";
import { describe, expect, test } from "vitest";
import { cases } from "../common/cases.js";
import { cli } from "../common/process.js";
import { scratchFolder } from "../common/scratch-folder.js";
import { writeCase } from "../common/write-case.js";
import { sha256, withFault } from "./jobs.js";

const scratch = scratchFolder();
process.env.TRUER_CACHE = join(scratch, "cache");
const varied = (name, how, options) => {
  const plain = cases.find((each) => each.name === name);
  return { ...plain, name: `${name} ${how}`, options: { ...plain.options, ...options } };
};
const shardable = analyses.filter(canShard).map(({ name }) => name);
const jobs = [
  ...cases.filter(({ analysis, name }) => shardable.includes(analysis) && !["audit", "decode"].includes(name)),
  varied("audit", "of a cluster", { k: 6, fwhm: 6, voxels: 3000, voxel: 3, iterations: 100 }),
  varied("correlate", "of two scores, by rank", {
    score: ["score", "age"],
    covariates: "sex",
    method: "rank",
    correct: "maxt",
  }),
  varied("decode", "with a searchlight", { searchlight: 10, permutations: 5 }),
];

async function lasting({ result: { timing, ...result }, maps, artefacts }) {
  const files = await Promise.all(artefacts.map(async ({ name, bytes }) => [name, sha256(await bytes())]));
  const layers = Object.entries(maps?.layers ?? {}).map(([name, values]) => [name, sha256(values)]);
  return { result, files, layers };
}

test("every analysis that can be sharded has a job here", () => {
  expect(new Set(jobs.map(({ analysis }) => analysis))).toEqual(new Set(shardable));
});

describe.each(jobs)("$name", async (each) => {
  const folder = join(scratch, each.name);
  const { args, words } = await writeCase(each, folder);
  const job = () => prepareJob(each.analysis, args);
  const plain = await lasting(await runJob(await job(), { threads: 1 }));
  const least = (await estimateJob(await job(), { threads: 1 })).leastMemoryBytes;

  test("in three shards, out of order, one of them in the least memory", async () => {
    const out = join(folder, "shards");
    for (const index of [3, 1, 2]) {
      const { divided } = await runShard(await job(), `${index}/3`, {
        out,
        threads: 1,
        memory: index === 1 ? least : undefined,
      });
      expect(divided).toBe(true);
    }
    const merged = await runJob(await prepareMerge(out), { out });
    expect(await lasting(merged)).toEqual(plain);
    expect(merged.result.timing.stages.filter(({ computed }) => computed)).toEqual([]);
  });

  test("killed while it writes a checkpoint, and resumed in the least memory", async () => {
    const out = join(folder, "killed");
    const killed = await cli([...words, "--out", out, "--checkpoint-every", "0.001"], withFault("kill 2"));
    expect(killed.status, killed.stderr).toBe(null);
    const notices = [];
    const resumed = await runJob(await job(), {
      out,
      threads: 1,
      memory: least,
      onNotice: (text) => notices.push(text),
    });
    expect(notices.join("\n")).toMatch(/is torn or damaged.*^Resumed/ms);
    expect(resumed.result.timing.stages.some(({ reused }) => reused)).toBe(true);
    expect(await lasting(resumed)).toEqual(plain);
    resumed.discardWork();
    expect(existsSync(join(out, ".truer-work"))).toBe(false);
  });
});
