// One run, killed at 20 seeded moments and resumed each time with other threads or another memory budget.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { CLI, cli } from "../../common/process.js";
import { scratchFolder } from "../../common/scratch-folder.js";
import { savedIn } from "../jobs.js";

const KILLS = 20;

const cwd = scratchFolder();
await cli(["demo", "--people", "100", "--permutations", "0", "--out", "."], { cwd });
const words = [
  ..."correlate --maps study/sub-*.nii --table study/participants.tsv --mask study/mask.nii --score score".split(" "),
  ..."--covariates age,sex --correct maxt,cluster,tfce,fdr --permutations 3000".split(" "),
];

process.env.TRUER_CACHE = join(cwd, "cache");
const { estimate } = JSON.parse((await cli([...words, "--dry-run", "--json"], { cwd })).stdout);
const least = ["--memory", `${Math.ceil(estimate.leastMemoryBytes / 2 ** 20)}MiB`];
const WAYS = [["--threads", "1"], ["--threads", "2"], ["--threads", "3"], least];

/** Whether it was killed before it could finish, and what it said. */
async function killAfter(seconds, flags) {
  const args = [CLI, ...words, ...flags, "--checkpoint-every", "0.2", "--out", "killed"];
  const child = spawn(process.execPath, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  const timer = setTimeout(() => child.kill("SIGKILL"), 1000 * seconds);
  const [[status], said] = await Promise.all([once(child, "close"), text(child.stderr)]);
  clearTimeout(timer);
  expect([0, null], said).toContain(status);
  return { killed: status === null, resumed: said.includes("Resumed") };
}

test(`a run killed at ${KILLS} random moments gives the plain run's files`, async () => {
  const { status, stderr, wallS } = await cli([...words, "--out", "plain"], { cwd });
  expect(status, stderr).toBe(0);
  const plain = savedIn(join(cwd, "plain"));
  let [kills, resumptions, endings] = [0, 0, 0];
  for (let attempt = 0, killed = true; kills < KILLS || killed; attempt++) {
    const random = randomAt(11, "kills", attempt);
    const seconds = kills < KILLS ? (wallS * random.below(1000)) / 3000 : 600;
    const outcome = await killAfter(seconds, WAYS[random.below(WAYS.length)]);
    ({ killed } = outcome);
    kills += Number(killed);
    resumptions += Number(outcome.resumed);
    endings += Number(!killed);
    // One that ends early is checked too, and the next starts afresh beside its result.
    if (!killed) expect(savedIn(join(cwd, "killed"))).toEqual(plain);
  }
  console.log(`${kills} kills, ${resumptions} resumptions, ${endings} runs to the end`);
  expect(resumptions).toBeGreaterThanOrEqual(KILLS / 4);
});
