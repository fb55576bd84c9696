// --memory, --dry-run and truer cache, through the built command.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { enterScratch, PEOPLE, writeStudy } from "../../../packages/sdk/src/node/testing/study.js";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const CORRELATE = "correlate --maps maps --table people.tsv --score anxiety --permutations 0 --no-held-out";
const options = { encoding: "utf8", env: { ...process.env, TRUER_CACHE: "cache" } };

const truer = (line) => spawnSync(process.execPath, [CLI, ...line.split(" ")], options);
const jsonOf = (line) => JSON.parse(truer(`${line} --json`).stdout);

test("a dry run writes nothing, its least budget stores the maps, and cache clear removes them", () => {
  enterScratch();
  writeStudy();
  const refused = truer(`${CORRELATE} --memory 1KB --out results --dry-run --json`);
  const { estimate } = JSON.parse(refused.stdout);
  expect([refused.status, estimate.fits, estimate.people]).toEqual([2, false, PEOPLE]);
  expect(refused.stderr).toMatch(/Give --memory \d+MB or more/);
  expect(["results", "cache"].filter(existsSync)).toEqual([]);

  const { status, stderr } = truer(`${CORRELATE} --memory ${estimate.leastMemoryBytes / 1024}KB`);
  expect([status, stderr]).toEqual([0, expect.stringContaining("The maps do not fit in memory")]);
  expect([jsonOf("cache clear").removed.studies, jsonOf("cache").bytes]).toEqual([1, 0]);
});

test("the result's timing holds the budget", () => {
  enterScratch();
  writeStudy();
  expect(jsonOf(`${CORRELATE} --memory 500MB`).timing.budgetBytes).toBe(500 * 2 ** 20);
});

test.runIf(process.platform === "linux")("it runs where ulimit -v leaves no room for guarded memories", () => {
  enterScratch();
  writeStudy();
  const command = [
    "-c",
    'ulimit -v 8000000 && exec "$@"',
    "sh",
    process.execPath,
    CLI,
    ...CORRELATE.split(" "),
    "--json",
  ];
  const { status, stdout } = spawnSync("sh", command, options);
  expect([status, JSON.parse(stdout).subjects]).toEqual([0, PEOPLE]);
});
