// What goes wrong with checkpoints and shards, mostly through the built command.

import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareJob, prepareMerge, runJob, runShard, submitJob } from "@truer/sdk/node";
import { expect, test } from "vitest";
import { encodeRecord, RecordFile } from "../../packages/sdk/src/node/work/records.js";
import { cases } from "../common/cases.js";
import { cli, execute } from "../common/process.js";
import { scratchFolder } from "../common/scratch-folder.js";
import { writeCase } from "../common/write-case.js";
import { savedIn, withFault } from "./jobs.js";

const scratch = scratchFolder();
const at = (...names) => join(scratch, ...names);
const correlate = cases.find(({ name }) => name === "correlate");
const options = { ...correlate.options, correct: "maxt", permutations: 100, repeats: 1 };
const { args, words } = await writeCase({ ...correlate, options }, at("inputs"));
const OFTEN = ["--checkpoint-every", "0.001"];
const run = (out, ...more) => [...words, "--out", at(out), ...more];

await cli(run("plain"));
const plain = savedIn(at("plain"));
await cli(run("killed", ...OFTEN), withFault("kill 12"));
await Promise.all([2, 3, 1].map((index) => cli(run("shards", "--shard", `${index}/3`))));

function copyOf(folder, name) {
  cpSync(at(folder), at(name), { recursive: true });
  return at(name);
}

const checkpointIn = (out) => join(out, ".truer-work", readdirSync(join(out, ".truer-work"))[0]);
const shardIn = (out, index) => join(out, "truer-shards", `${index}-of-3.truer`);

/** Flips a bit some way before the end of the last sound record. */
function flipBit(path, back) {
  const file = new RecordFile(path);
  file.close();
  const bytes = readFileSync(path);
  bytes[file.size - back] ^= 1;
  writeFileSync(path, bytes);
}

async function resume(out, changes = {}) {
  const notices = [];
  const job = await prepareJob("correlate", { ...args, ...changes });
  const { timing, ...result } = (await runJob(job, { out, onNotice: (text) => notices.push(text) })).result;
  const reused = (timing.stages ?? []).reduce((sum, stage) => sum + stage.reused, 0);
  return { notices: notices.join("\n"), reused, result: JSON.parse(JSON.stringify(result)) };
}

/** Changes one digit of the table, and keeps its size. */
async function withChangedTable(work) {
  const [path] = args.table;
  const text = readFileSync(path, "utf8");
  writeFileSync(
    path,
    text.replace(/(\.\d*)([0-8])/, (_, start, digit) => start + (Number(digit) + 1)),
  );
  await work().finally(() => writeFileSync(path, text));
}

test("shards merge into the plain run's files, and leave nothing behind", async () => {
  const out = copyOf("shards", "merged");
  expect((await cli(["merge", out])).status).toBe(0);
  expect(savedIn(out)).toEqual(plain);
  await expect(prepareMerge(out)).rejects.toThrow(/holds a finished result/);
});

test("a full disk stops the run with the earlier result intact, and two runs at once then resume it", async () => {
  const out = copyOf("plain", "full");
  const full = await cli(run("full", ...OFTEN), withFault("full 12"));
  expect(full).toMatchObject({ status: 2, stderr: expect.stringMatching(/no space left.*\n.*same command resumes/) });
  expect(savedIn(out, /^\.truer-work/)).toEqual(plain);
  expect(statSync(checkpointIn(out)).mode & 0o077).toBe(0);

  const both = await Promise.all([cli(run("full", ...OFTEN)), cli(run("full", "--threads", "1"))]);
  for (const { status, stderr } of both) expect(status, stderr).toBe(0);
  expect(both.map(({ stderr }) => stderr).join()).toMatch(/Resumed/);
  expect(savedIn(out)).toEqual(plain);
});

test("a dead worker is reported, and the finished work is kept", async () => {
  const noise = ["clustsim", "--grid", "40,40,40", "--voxel", "3", "--fwhm", "6", "--iterations", "400"];
  const { status, stderr } = await cli([...noise, "--out", at("worker"), ...OFTEN], withFault("worker 8"));
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/worker stopped.*Finished work is kept/),
  });
  expect(statSync(checkpointIn(at("worker"))).size).toBeGreaterThan(0);
});

test("a short run writes no checkpoint", async () => {
  await runJob(await prepareJob("correlate", args), { out: at("short"), checkpointEvery: 3600 });
  expect(existsSync(at("short"))).toBe(false);
});

test("a damaged checkpoint is used only up to the damage", async () => {
  const out = copyOf("killed", "flipped");
  flipBit(checkpointIn(out), 3);
  const [whole, flipped] = [await resume(copyOf("killed", "whole")), await resume(out)];
  expect(flipped).toMatchObject({ notices: expect.stringMatching(/damaged/), result: plain.result });
  expect(flipped.reused).toBeGreaterThan(0);
  expect(flipped.reused).toBeLessThan(whole.reused);
});

test("checkpoints from other settings or other contents are not used", async () => {
  const seeded = await resume(copyOf("killed", "seeded"), { seed: 5 });
  expect(seeded).toMatchObject({ reused: 0, notices: expect.stringMatching(/other inputs, settings or versions/) });
  await withChangedTable(async () => {
    const changed = await resume(copyOf("killed", "changed"));
    expect(changed).toMatchObject({ reused: 0, notices: expect.stringContaining(`${args.table[0]} has changed`) });
  });
});

const shard = async (out, part, changes = {}) =>
  runShard(await prepareJob("correlate", { ...args, ...changes }), part, { out });

function setVersion(path, version) {
  const file = new RecordFile(path);
  const [{ heading }, ...rest] = file.records;
  const records = [encodeRecord({ ...heading, version }), ...rest.map(({ read }) => read())];
  file.close();
  writeFileSync(path, Buffer.concat(records));
}

test.each([
  ["missing", (out) => [1, 3].map((index) => rmSync(shardIn(out, index))), /Shards 1 and 3 of 3 are missing/],
  ["cut short", (out) => truncateSync(shardIn(out, 2), 5000), /2-of-3.truer is damaged/],
  ["flipped", (out) => flipBit(shardIn(out, 2), 500), /2-of-3.truer is damaged/],
  ["copied", (out) => cpSync(shardIn(out, 1), shardIn(out, 2)), /2-of-3.truer is damaged, cut short or renamed/],
  [
    "of another seed",
    (out) => shard(out, "1/3", { seed: 5 }),
    /1-of-3.truer was made with other settings: --seed 5, not 0/,
  ],
  [
    "of fewer maps",
    (out) => shard(out, "1/3", { maps: args.maps.slice(1) }),
    /1-of-3.truer was made from other inputs: --maps/,
  ],
  [
    "of a changed table",
    (out) => withChangedTable(() => shard(out, "1/3")),
    /1-of-3.truer was made from other inputs: .*\.tsv/,
  ],
  ["of another split", (out) => shard(out, "1/2"), /1-of-2.truer was made as one of 2 shards, not of 3/],
  ["of another version", (out) => setVersion(shardIn(out, 3), "0.0.1"), /3-of-3.truer was made by truer 0.0.1/],
  ["all of another version", (out) => [1, 2, 3].map((index) => setVersion(shardIn(out, index), "9")), /by truer 9/],
])("merge refuses shards that are %s", async (name, spoil, message) => {
  const out = copyOf("shards", name);
  await spoil(out);
  await expect(prepareMerge(out)).rejects.toThrow(message);
});

test("merge refuses an input that has changed since the shards", () =>
  withChangedTable(() => expect(prepareMerge(at("shards"))).rejects.toThrow(/\.tsv has changed since/)));

test.each(["0/3", "4/3", "2", "1/20000"])("--shard %s is refused", (part) =>
  expect(shard(at("unused"), part)).rejects.toThrow(/--shard cannot be/),
);

test("Slurm's scripts pass on any word as it is, and take nothing odd into an #SBATCH line", async () => {
  const odd = ["a b", `it's "$HOME" \`id\``, "5%\n#SBATCH --x\r\n", "back\\slash", "*", "~", ""];
  const program = [process.execPath, "-p", "JSON.stringify(process.argv.slice(1))"];
  const invocation = { program, words: ["correlate", ...odd], mergeWords: [] };
  const job = await prepareJob("correlate", args);
  const write = (options, out = at("scripts")) =>
    submitJob(job, invocation, { writeOnly: true, ...options }, { out, threads: 2 });
  const { byHand } = await write({ shards: 3 });
  const { stdout } = await execute("bash", [byHand.shards[1]], { env: { SLURM_ARRAY_TASK_ID: "2" } });
  expect(JSON.parse(stdout)).toEqual(["correlate", "--threads", "2", "--memory", "128MiB", "--shard", "2/3", ...odd]);

  await expect(write({ partition: "a\nid" })).rejects.toThrow(/--partition cannot be/);
  await expect(write({ sbatch: ["--dep=afterok:1"] })).rejects.toThrow(/--sbatch cannot be/);
  await expect(write({}, at("back\\slash"))).rejects.toThrow(/has a backslash/);
});
