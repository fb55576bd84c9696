import { createHash } from "node:crypto";
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { openResult, prepareJob, prepareSpec, runFiles, runJob, saveRun } from "./index.js";
import { enterScratch, PEOPLE, writeStudy } from "./testing/study.js";

vi.mock("../report/index.js", () => ({ reportArtefacts: async () => [] }));

const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const hashOf = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");

async function reproduces(path) {
  const replay = await prepareSpec(path);
  return replay.reproducedBy((await runJob(replay)).result);
}

let args = {};
beforeEach(() => {
  enterScratch();
  mkdirSync("project");
  process.chdir("project");
  args = writeStudy();
});

test("a spec hashes the files that a table names, and runs from elsewhere after a move", async () => {
  await runFiles("correlate", { ...args, maps: undefined, fileColumn: "file" }, { out: "out" });
  const { files } = json("out/spec.json");
  expect(files).toHaveLength(PEOPLE + 1);
  for (const { name, sha256 } of files) expect(sha256).toBe(hashOf(name));
  process.chdir("..");
  renameSync("project", "moved");
  expect(await reproduces("moved/out/spec.json")).toBe(true);
  renameSync("moved", "project");
  renameSync("project/out", "alone");
  expect(await reproduces("alone")).toBe(true);
});

test("a changed or missing input is named", async () => {
  await runFiles("correlate", args, { out: "out" });
  copyFileSync("maps/sub-01.nii", "maps/sub-07.nii");
  await expect(prepareSpec("out")).rejects.toThrow(/^\S+sub-07\.nii has changed/);
  const replay = await prepareSpec("out", { allowChanged: true });
  expect(await replay.reproducedBy((await runJob(replay)).result)).toBe(false);
  rmSync("people.tsv");
  await expect(prepareSpec("out")).rejects.toThrow(/people\.tsv is missing/);
});

test("a cache spares a second reading, but not of a file that changed", async () => {
  const cache = new Map();
  const first = await runFiles("correlate", args, { cache });
  const job = await prepareJob("correlate", { ...args, permutations: 30 });
  for (const entry of first.read.maps) entry.wasRead = false;
  const second = await runJob(job, { cache });
  expect(second.read.maps.filter(({ wasRead }) => wasRead)).toEqual([]);
  for (const entry of first.read.maps) entry.wasRead = true;
  await saveRun(second, "out");
  for (const { name, sha256 } of json("out/spec.json").files) expect(sha256).toBe(hashOf(name));

  copyFileSync("maps/sub-01.nii", "maps/sub-07.nii");
  await expect(saveRun(second, "out")).rejects.toThrow("sub-07.nii has changed since it was analysed");
  expect((await runFiles("correlate", args, { cache })).result.peak.r).not.toBe(first.result.peak.r);
});

test("a name shared by an input and an option goes by its value", async () => {
  expect((await prepareJob("correlate", { ...args, roi: "sphere:-4,-4,0,4" })).options.roi).toBe("sphere:-4,-4,0,4");
  expect((await prepareJob("correlate", { ...args, roi: "maps/sub-01.nii" })).files.roi).toHaveLength(1);
  await expect(prepareJob("correlate", { ...args, roi: "typo.nii" })).rejects.toThrow("typo.nii does not exist");
});

test("a saved result reopens with the same figures, and a damaged or newer one is refused", async () => {
  const run = await runFiles("correlate", args, { out: "out" });
  expect((await openResult("out")).presentation).toEqual(run.present());

  const result = json("out/result.json");
  const refuses = async (content, message) => {
    writeFileSync("out/result.json", typeof content === "string" ? content : JSON.stringify(content));
    await expect(openResult("out")).rejects.toMatchObject({
      name: "InputError",
      problem: expect.stringMatching(message),
    });
  };
  await refuses(JSON.stringify(result).slice(0, 500), /result\.json is damaged/);
  await refuses({ ...result, formatVersion: 99 }, /format 99/);
  await refuses({ ...result, peak: { ...result.peak, r: "high" } }, /"peak\.r"/);
  await refuses({ ...result, analysis: "astrology" }, /astrology/);
  writeFileSync("out/maps.truer", readFileSync("out/maps.truer").subarray(0, 900));
  await refuses(result, /maps\.truer is damaged/);
  appendFileSync("out/spec.json", "}");
  await expect(prepareSpec("out")).rejects.toThrow("spec.json is damaged");
});
