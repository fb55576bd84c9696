// The built command, run as a user would run it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { analyses } from "@truer/sdk";
import { beforeEach, expect, test } from "vitest";
import { encodeNifti } from "../../../packages/sdk/src/formats/nifti/write.js";
import { contentsOf, enterScratch, writeStudy } from "../../../packages/sdk/src/node/testing/study.js";
import { gridOf } from "../../../packages/sdk/src/study/testing/files.js";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const CORRELATE = "correlate --maps maps --table people.tsv --score anxiety --permutations 40 --repeats 2";

const truer = (line, ...more) =>
  spawnSync(process.execPath, [CLI, ...line.split(" ").filter(Boolean), ...more], { encoding: "utf8", maxBuffer: 1e8 });

function expectRefusal({ status, stdout, stderr }, message) {
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
}

beforeEach(() => {
  enterScratch();
  writeStudy();
});

test("without a terminal it prints the help, and every command's help has an example", () => {
  const { status, stdout } = truer("");
  expect(status).toBe(0);
  for (const name of [...analyses.map((analysis) => analysis.name), "run", "open"]) {
    expect(stdout).toContain(`\n  ${name} `);
    expect(truer(`${name} --help`).stdout).toContain(`Example:\n  truer ${name}`);
  }
});

test("flags: several files, negative numbers, --no-, a list given twice; and nothing is written", () => {
  const files = readdirSync("maps").map((name) => `maps/${name}`);
  const line =
    "correlate --table people.tsv --score anxiety --missing -999 --missing -9 --no-held-out --permutations 0 --json --maps";
  const result = JSON.parse(truer(line, ...files).stdout);
  expect(result).toMatchObject({ subjects: 24, settings: { heldOut: false, missing: ["-999", "-9"] } });
  expect(JSON.parse(truer("plan --r -0.3 --seed 4 --threads 1 --json").stdout).n).toBe(84);
  expect(JSON.parse(truer("inspect maps/sub-01.nii --json").stdout).shape).toEqual([11, 13, 9]);
  expect(readdirSync(".").sort()).toEqual(["maps", "people.tsv"]);
});

test("output far larger than a pipe's buffer arrives whole", () => {
  const absent = Array.from({ length: 5000 }, (_, index) => `sub-${index + 100}\t${index % 7}\t30\t1\tnone.nii\n`);
  writeFileSync("people.tsv", absent.join(""), { flag: "a" });
  const { stdout } = truer(`${CORRELATE} --json`);
  expect(JSON.parse(stdout).dropped).toHaveLength(5000);
});

test.each([
  ["a missing file", "--mask nowhere.nii", /nowhere\.nii does not exist.*\n.*spelling/, () => {}],
  ["an unknown column", "--covariates aeg", /"aeg".*\nDid you mean "age"/, () => {}],
  ["a constant score", "--score constant", /constant.*\n./, () => {}],
  [
    "too few people",
    "",
    /Too few people: 3.*\n./,
    () => writeFileSync("people.tsv", readFileSync("people.tsv", "utf8").split("\n").slice(0, 4).join("\n")),
  ],
  [
    "a truncated image",
    "",
    /sub-05\.nii is truncated.*\n./,
    () => writeFileSync("maps/sub-05.nii", readFileSync("maps/sub-05.nii").subarray(0, 2000)),
  ],
  [
    "another grid",
    "",
    /sub-05\.nii.*\n./,
    () => writeFileSync("maps/sub-05.nii", encodeNifti(gridOf([4, 4, 4], 3), new Float32Array(64).fill(1))),
  ],
  ["an unknown flag", "--permutatoins 9", /--permutatoins.*\nDid you mean --permutations\?/, () => {}],
  ["a list with spaces", "--covariates age constant", /commas/, () => {}],
  ["a flag in place of a value", "--covariates --json", /--covariates needs a value/, () => {}],
  ["no threads", "--threads 0", /--threads cannot be "0"/, () => {}],
])("%s exits 2 with the culprit and the next step", (_, flags, message, spoil) => {
  spoil();
  const line = flags.startsWith("--score") ? CORRELATE.replace("--score anxiety", "") : CORRELATE;
  expectRefusal(truer(`${line} ${flags} --out out`), message);
  expect(readdirSync(".")).not.toContain("out");
});

test("escapes in a column's name or a flag stay text", () => {
  const name = "a\x1b]0;title\x07\x9b2J\u202ez";
  writeStudy(".", name);
  const line = CORRELATE.replace("--score anxiety", "");
  const runs = [
    truer(line, "--score", name),
    truer(line, "--score", name, "--json"),
    truer(line, "--score", `${name}x`),
    truer(line, `--${name}`),
  ];
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 2, 2]);
  for (const { stdout, stderr } of runs)
    for (const control of "\x1b\x07\x9b") expect(stdout + stderr).not.toContain(control);
});

test("--out, then run and open after a move; a run that is stopped leaves the result as it was", async () => {
  const printed = truer(`${CORRELATE} --out out`).stdout;
  const saved = contentsOf("out");
  expect(Object.keys(saved)).toEqual(expect.arrayContaining(["result.json", "spec.json", "report.html", "methods.md"]));

  const child = spawn(process.execPath, [CLI, ...`${CORRELATE} --seed 1 --out out`.split(" ")], { stdio: "ignore" });
  const isStaging = () => readdirSync("out").some((name) => name.startsWith(".truer-new"));
  await expect.poll(isStaging, { interval: 2, timeout: 60_000 }).toBe(true);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(contentsOf("out")).toEqual(saved);

  renameSync("out", "moved");
  process.chdir("maps");
  expect(truer("open ../moved").stdout).toBe(printed);
  expect(truer("run ../moved/spec.json")).toMatchObject({
    stdout: printed,
    stderr: expect.stringContaining("identical"),
  });
  writeFileSync("../people.tsv", "\n", { flag: "a" });
  expectRefusal(truer("run ../moved"), /people\.tsv has changed/);
});
