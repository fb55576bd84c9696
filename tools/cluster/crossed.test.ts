// A study large enough for crossed draws has a pilot stage, whose outcome sets the size of the next.

import { join } from "node:path";
import { prepareJob, prepareMerge, runJob, runShard } from "@truer/sdk/node";
import { expect, test } from "vitest";
import { encodeNpy } from "../../packages/sdk/src/formats/arrays/npy.js";
import { randomAt } from "../../packages/sdk/src/resampling/random.js";
import { range, table } from "../common/cases.js";
import { scratchFolder } from "../common/scratch-folder.js";
import { writeCase } from "../common/write-case.js";

const [PEOPLE, FEATURES] = [40, 20_001];
const scratch = scratchFolder();

async function files() {
  const { normal } = randomAt(1, "crossed shards", 0);
  const rows = range(PEOPLE).map((person) => [`sub-${person + 1}`, normal()]);
  return {
    maps: [{ name: "maps.npy", bytes: encodeNpy([PEOPLE, FEATURES], new Float32Array(PEOPLE * FEATURES).map(normal)) }],
    table: [table("people.tsv", ["participant_id", "score"], rows)],
  };
}

const lasting = ({ result: { timing, ...result }, maps }) => JSON.stringify([result, maps.layers]);

test("crossed draws give the same bits in shards, whichever of them asks for a live null distribution", async () => {
  // With this many, a live run's batches are smaller than a shard's share.
  const options = { score: "score", byOrder: true, heldOut: false, permutations: 4999 };
  const { args } = await writeCase({ analysis: "correlate", files, options }, scratch);
  const job = () => prepareJob("correlate", args);
  const plain = await runJob(await job(), { threads: 1 });
  expect(plain.result.settings.crossedDraws).toBeGreaterThan(options.permutations);

  const out = join(scratch, "shards");
  for (const index of [2, 1]) {
    const { divided } = await runShard(await job(), `${index}/2`, { out, threads: 1, liveNull: index === 1 });
    expect(divided).toBe(true);
  }
  const merged = await runJob(await prepareMerge(out), { out, threads: 1, liveNull: true });
  expect(lasting(merged) === lasting(plain)).toBe(true);
  expect(merged.result.timing.stages.filter(({ computed }) => computed)).toEqual([]);
});
