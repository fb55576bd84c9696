// truer slurm against a real Slurm.

import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { cases } from "../../common/cases.js";
import { cli, execute } from "../../common/process.js";
import { scratchFolder } from "../../common/scratch-folder.js";
import { writeCase } from "../../common/write-case.js";
import { savedIn, withFault } from "../jobs.js";
import { startSlurm, until } from "./slurm-node.js";

const AWKWARD = `it's "a" $HOME \`id\` 5% %j\n#SBATCH --x`;

const scratch = scratchFolder();
const { env, slurm, drained, stop } = await startSlurm(scratchFolder());
afterAll(stop);

const cwd = join(scratch, AWKWARD);
mkdirSync(cwd);
const correlate = cases.find(({ name }) => name === "correlate");
const { words } = await writeCase(correlate, join(cwd, "my inputs"));
expect((await cli([...words, "--out", "plain"], { cwd })).status).toBe(0);
const plain = savedIn(join(cwd, "plain"));

const submitting = (out, ...flags) =>
  cli(["slurm", ...flags, "--", "truer", ...words, "--threads", "1", "--out", out], { cwd, env });
async function submit(out, ...flags) {
  const { status, stdout, stderr } = await submitting(out, "--json", ...flags);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}
const queued = async () => (await slurm("squeue", "--noheader", "--array", "--format=%i")).split("\n").sort();
const setPartition = (state) => slurm("scontrol", "update", "PartitionName=main", `State=${state}`);
const expectPlain = (out) => expect(savedIn(join(cwd, out), /^truer-slurm/)).toEqual(plain);

test("an array with one task cancelled as it runs: only that one is submitted again", async () => {
  const out = AWKWARD;
  const command = ["slurm", "--shards", "3", "--partition", "main", "--json", "--", ...words, "--threads", "1"];
  const hanging = { cwd, env: { ...env, ...withFault("hang 5").env } };
  const first = JSON.parse((await cli([...command, "--checkpoint-every", "0.001", "--out", out], hanging)).stdout);
  expect(first).toMatchObject({ state: "submitted", wanted: ["1-3"] });
  const shards = join(cwd, out, "truer-shards");
  await until("the others have finished", () => existsSync(shards) && readdirSync(shards).length === 2);
  await slurm("scancel", `${first.arrayJob}_2`);
  await drained();
  expect((await cli(["merge", out], { cwd })).stderr).toMatch(/Shard 2 of 3 is missing.*Shard 2 began/);

  const again = await submit(out);
  expect(again).toMatchObject({ state: "submitted", finished: ["1", "3"], wanted: ["2"] });
  await drained();
  expectPlain(out);
  expect(readdirSync(join(cwd, out, "truer-slurm")).filter((name) => name.endsWith(".log"))).toHaveLength(5);
  expect(readFileSync(join(again.folder, `shard-2-${again.arrayJob}.log`), "utf8")).toMatch(/Resumed/);
  expect(await submit(out)).toMatchObject({ state: "done" });
});

test("what is still in the queue is not submitted twice, and a merge that cannot run is replaced", async () => {
  await setPartition("DOWN");
  const both = await Promise.all([0, 1].map(() => submit("held", "--shards", "3", "--at-once", "2")));
  expect(both.map(({ state }) => state).sort()).toEqual(["submitted", "waiting"]);
  const { arrayJob, mergeJob } = both.find(({ state }) => state === "submitted");
  expect(await queued()).toEqual(
    [1, 2, 3]
      .map((task) => `${arrayJob}_${task}`)
      .concat(mergeJob)
      .sort(),
  );

  const other = await submitting("held", "--shards", "4");
  expect(other).toMatchObject({ status: 2, stderr: expect.stringContaining("scancel") });

  await slurm("scancel", `${arrayJob}_3`);
  const again = await submit("held");
  expect(again).toMatchObject({ queued: ["1-2"], wanted: ["3"] });
  expect(await queued()).toEqual([`${arrayJob}_1`, `${arrayJob}_2`, `${again.arrayJob}_3`, again.mergeJob].sort());
  await setPartition("UP");
  await drained();
  expectPlain("held");
});

test("the scripts of --write-only work with the commands that it prints", async () => {
  const out = "by 100% 'hand'";
  const { stdout } = await submitting(out, "--write-only", "--shards", "2");
  expect(await queued()).toEqual([""]);
  const commands = stdout.split("\n").filter((line) => line.startsWith("  "));
  await execute("bash", ["-ec", commands.join("\n")], { env });
  await drained();
  expectPlain(out);
});

test("Slurm's refusal is passed on, and nothing is left in the queue", async () => {
  const { status, stderr } = await submitting("refused", "--partition", "nowhere");
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/sbatch failed: .*partition/i) });
  expect(await queued()).toEqual([""]);
  expect(existsSync(join(cwd, "refused", "result.json"))).toBe(false);
});
