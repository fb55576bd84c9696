import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { textArtefact } from "../../formats/source.js";
import { checkOut, openResult, runFiles, saveRun } from "../index.js";
import { contentsOf, enterScratch, writeStudy } from "../testing/study.js";

// The report has its own tests, and drawing it for each of these would make them slow.
vi.mock("../../report/index.js", () => ({ reportArtefacts: async () => [] }));

/** Stands for a kill: once its changes are used up, every further one fails. */
const disk = vi.hoisted(() => ({ changesLeft: Infinity }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const counted =
    (change) =>
    (...args) => {
      if (disk.changesLeft-- <= 0) throw new Error("killed");
      return change(...args);
    };
  return { ...fs, renameSync: counted(fs.renameSync), rmSync: counted(fs.rmSync) };
});

const planWith = async (r, ...names) => ({
  ...(await runFiles("plan", { r })),
  artefacts: names.map((name) => textArtefact(name, () => `r ${r}`)),
});
const visible = (folder) => Object.entries(contentsOf(folder)).filter(([name]) => !name.startsWith("."));

beforeEach(() => {
  disk.changesLeft = Infinity;
  enterScratch();
});

test("a new result replaces the earlier one whole, and leaves the user's files alone", async () => {
  await saveRun(await planWith(0.3, "old/a.tsv", "shared/b.tsv"), ".");
  writeFileSync("notes.txt", "mine");
  writeFileSync("shared/mine.txt", "mine");
  await saveRun(await planWith(0.4, "c.tsv"), ".");
  expect(readdirSync(".").sort()).toEqual([
    ".truer-files.json",
    "c.tsv",
    "notes.txt",
    "result.json",
    "shared",
    "spec.json",
  ]);
  expect(contentsOf(".")).toMatchObject({ "notes.txt": "mine", "shared/mine.txt": "mine", "c.tsv": "r 0.4" });
  expect(readdirSync("shared")).toEqual(["mine.txt"]);
});

test("killed at any step, a folder never mixes two results, and opens as one of them, whole", async () => {
  const runs = [await planWith(0.3, "a.tsv", "old/b.tsv"), await planWith(0.4, "a.tsv", "new/c.tsv")];
  let now = Date.now();
  const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += 60_000));
  const seen = new Set();
  for (let changes = 0, isDone = false; !isDone; changes++) {
    const out = `out-${changes}`;
    await saveRun(runs[0], out);
    disk.changesLeft = changes;
    isDone = await saveRun(runs[1], out).then(
      () => true,
      () => false,
    );
    disk.changesLeft = Infinity;
    const origins = () =>
      visible(out).map(([, text]) => /r"?:? (0\.\d)/.exec(text.replace(/^[\s\S]*"settings"/, ""))[1]);
    expect(new Set(origins()).size).toBeLessThan(2);
    if (existsSync(`${out}/result.json`)) expect(origins()).toHaveLength(4);

    const { result } = await openResult(out);
    expect(origins()).toEqual(Array(4).fill(String(result.settings.r)));
    seen.add(result.settings.r);
  }
  clock.mockRestore();
  expect([...seen]).toEqual([0.3, 0.4]);
});

test("a failure or an abort while writing changes nothing, and makes no folder", async () => {
  await saveRun(await planWith(0.3, "a.tsv"), "out");
  const before = contentsOf(".");
  const failing = {
    ...(await planWith(0.4)),
    artefacts: [{ name: "a.tsv", bytes: () => Promise.reject(new Error("no")) }],
  };
  await expect(saveRun(failing, "out")).rejects.toThrow("no");
  await expect(saveRun(await planWith(0.4), "new/deep", { signal: AbortSignal.abort() })).rejects.toThrow();
  await expect(saveRun(await planWith(0.4, "../a.tsv"), "out")).rejects.toThrow("not a name");
  expect(contentsOf(".")).toEqual(before);
  expect(readdirSync(".")).toEqual(["out"]);
});

test("a report that cannot be drawn does not cost the result", async () => {
  const present = () => {
    throw new Error("no ink");
  };
  const saved = await saveRun({ ...(await planWith(0.3, "a.tsv")), present }, "out");
  expect(saved).toMatchObject({
    files: ["a.tsv", "result.json", "spec.json"],
    unmade: [{ name: "report.html", reason: "no ink" }],
  });
});

test("two saves at once leave one whole result", async () => {
  const runs = [await planWith(0.3, "a.tsv", "b.tsv"), await planWith(0.4, "a.tsv", "c.tsv")];
  await Promise.all(runs.map((run) => saveRun(run, "out")));
  const { r } = (await openResult("out")).result.settings;
  expect(
    visible("out")
      .filter(([name]) => name.endsWith(".tsv"))
      .sort(),
  ).toEqual([
    ["a.tsv", `r ${r}`],
    [r === 0.3 ? "b.tsv" : "c.tsv", `r ${r}`],
  ]);
});

test("a user's file in the way is kept, and so is the result", async () => {
  writeFileSync("a.tsv", "mine");
  await expect(saveRun(await planWith(0.3, "a.tsv"), ".")).rejects.toThrow(
    /a\.tsv, which truer did not write.*truer-1/,
  );
  expect(readFileSync("a.tsv", "utf8")).toBe("mine");
  expect((await openResult("truer-1")).result.settings.r).toBe(0.3);
});

test("nothing is written or removed through a link, or outside the folder", async () => {
  await saveRun(await planWith(0.3, "a.tsv"), "elsewhere");
  mkdirSync("out");
  symlinkSync("../elsewhere", "out/tables");
  const hash = JSON.parse(readFileSync("elsewhere/.truer-files.json", "utf8")).files["a.tsv"];
  writeFileSync(
    "out/.truer-files.json",
    JSON.stringify({ files: { "../elsewhere/a.tsv": hash, "tables/a.tsv": hash } }),
  );
  const before = contentsOf("elsewhere");
  await expect(saveRun(await planWith(0.4, "tables/b.tsv"), "out")).rejects.toThrow("did not write");
  expect(contentsOf("elsewhere")).toEqual(before);
});

test("an unusable folder is refused before anything is read", async () => {
  const args = writeStudy();
  mkdirSync("theirs");
  writeFileSync("theirs/result.json", "{}");
  await saveRun(await planWith(0.3, "notes.md"), "edited");
  writeFileSync("edited/notes.md", "my edits");
  const onProgress = vi.fn();
  const cases = {
    "": "empty",
    "people.tsv": "is a file",
    "people.tsv/x": "not a directory",
    theirs: "did not write",
    edited: "changed after",
  };
  for (const [out, message] of Object.entries(cases)) {
    await expect(runFiles("correlate", args, { out, onProgress })).rejects.toMatchObject({
      code: "bad-out",
      problem: expect.stringContaining(message),
    });
  }
  expect(onProgress).not.toHaveBeenCalled();
  await checkOut("new/deep");
  expect(existsSync("new")).toBe(false);
});

test("an input that belongs to the earlier result is not replaced", async () => {
  const args = writeStudy();
  await runFiles("correlate", args, { out: "out" });
  const mask = `out/${readdirSync("out").find((name) => name.endsWith(".nii.gz"))}`;
  await expect(runFiles("correlate", { ...args, mask }, { out: "out" })).rejects.toThrow("is an input");
});
