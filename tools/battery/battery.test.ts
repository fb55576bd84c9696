// What must hold for every analysis in the registry. It runs the SDK's source; its workers run the build.

import { createHash } from "node:crypto";
import { Worker } from "node:worker_threads";
import { describe, expect, test, vi } from "vitest";
import { rollCallOf } from "../../packages/sdk/src/frontend/preview.js";
import { analyses, InputError, runAnalysis, sourceOf } from "../../packages/sdk/src/index.js";
import { reopen, storedArtefacts } from "../../packages/sdk/src/stored/result.js";
import { disagreements } from "../common/agreement.js";
import { once, sourcesOf } from "../common/cases.js";
import * as edit from "./edits.js";
import { entries } from "./entries.js";
import { modes } from "./modes.js";

// Jobs this small would never be given to workers.
vi.mock("../../packages/sdk/src/engine/stage.js", async (original) => {
  const engine = await original();
  const runStage = (stage, context) =>
    engine.runStage(context?.threads > 1 ? { ...stage, workPerItem: 1e9 } : stage, context);
  return { ...engine, runStage };
});

/** Maps hold 32-bit numbers, so other units round them differently, by 1e-7 of the offset. */
const ROUNDING = 1e-3;
/** Rounding can take a draw across the edge of a histogram's bin. */
const BINS = /\.counts\./;
/** Every mode answers with this many people, unless its options ask for more. */
const FEW_PEOPLE = 24;
/** These say what was left out, and why. */
const ACCOUNTS = /^result\.(warnings|dropped)/;

const lasting = ({ result: { timing, ...result }, maps }) => ({ result, layers: maps?.layers });

async function bits(outcome) {
  const hash = async ({ name, bytes }) => [
    name,
    createHash("sha256")
      .update(await bytes())
      .digest("hex"),
  ];
  return { ...lasting(outcome), files: Object.fromEntries(await Promise.all(outcome.artefacts.map(hash))) };
}

/** The paths to numbers that are not finite, and to text that prints one. */
function holesIn(value, path = "") {
  if (typeof value === "number") return Number.isFinite(value) ? [] : [`${path}: ${value}`];
  if (typeof value === "string") return /NaN|undefined|Infinity/.test(value) ? [`${path}: ${value}`] : [];
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).flatMap(([key, each]) => holesIn(each, `${path}.${key}`));
}

const refusal = (error) => (error instanceof InputError ? undefined : Promise.reject(error));

test("every analysis in the registry has a mode, and every mode an entry", () => {
  expect(new Set(modes.map(({ analysis }) => analysis))).toEqual(new Set(analyses.map(({ name }) => name)));
  expect(Object.keys(entries).sort()).toEqual(modes.map(({ name }) => name).sort());
});

describe.each(modes)("$name", async (mode) => {
  const { scores, people, inUnits, skips = {} } = entries[mode.name] ?? {};
  const analysis = analyses.find(({ name }) => name === mode.analysis);
  const files = await mode.files();
  const run = (given = files, options = {}, context = {}) =>
    runAnalysis(analysis, sourcesOf(given), { ...mode.options, ...options }, { threads: 1, ...context });
  const stages = new Set();
  const plain = once(() =>
    run(files, {}, { onProgress: ({ stage, done, total }) => done < total && stages.add(stage) }),
  );
  const present = async ({ result, maps }) => (await analysis.load()).present(result, maps);

  test("a form's list of people, if it has one, is the run's", async () => {
    const call = await rollCallOf(analysis, sourcesOf(files), mode.options);
    const { subjects, ids, dropped = [] } = (await plain()).result;
    const isListed = ["correlate", "apply", "replicate", "reliability", "rsa", "decode"].includes(mode.analysis);
    const found = call && { people: call.matched.length, dropped: call.dropped };
    expect(found).toEqual(isListed ? { people: subjects ?? ids.length, dropped } : undefined);
  });

  const property = (name, claim, check) =>
    test(`${name}: ${claim}`, ({ skip }) => (skips[name] ? skip(skips[name]) : check()));
  const expectSame = async (outcome) => expectClose(outcome, await plain(), 0);
  function expectClose(found, wanted, tolerance, excused) {
    const gaps = disagreements(lasting(found), lasting(wanted), tolerance).map((gap) => gap.slice("result.".length));
    expect(gaps.filter((gap) => !excused?.test(gap)).slice(0, 20)).toEqual([]);
  }
  async function expectSound(outcome) {
    const holes = [...holesIn(outcome.result, "result"), ...holesIn(await present(outcome), "presentation")].filter(
      // Counting NaNs is part of its job.
      (hole) => mode.analysis !== "inspect" || !/(is|label:) NaN/.test(hole),
    );
    expect(holes).toEqual([]);
  }
  async function expectSoundOrRefused(given, options) {
    const outcome = await run(given, options).catch(refusal);
    if (outcome) await expectSound(outcome);
    return outcome;
  }

  test("the same seed gives the same bits, in the result, the maps and the files", async () => {
    await expectSound(await plain());
    expect(await bits(await run())).toEqual(await bits(await plain()));
  });

  property("another seed", "other draws", async () => {
    const numbers = ({ result }) => ({ ...result, settings: 0 });
    expect(disagreements(numbers(await run(files, { seed: 99 })), numbers(await plain()))).not.toEqual([]);
  });

  property("threads", "three workers give the same bits", async () => {
    const posted = vi.spyOn(Worker.prototype, "postMessage");
    const outcome = await run(files, {}, { threads: 3 });
    const busy = new Set(posted.mock.contexts.filter((_, call) => "first" in posted.mock.calls[call][0]));
    posted.mockRestore();
    expect(busy.size, "workers that were given a batch").toBeGreaterThan(1);
    expect(await bits(outcome)).toEqual(await bits(await plain()));
  });

  property("row order", "the same bits", async () => expectSame(await run(edit.withRowsShuffled(files))));

  property("file order", "the same bits", async () => expectSame(await run(edit.withFilesShuffled(files))));

  const excused = { test: (path) => BINS.test(path) || inUnits?.test(path) };
  const expectSameStatistics = async (given) => expectClose(await run(given), await plain(), ROUNDING, excused);

  property("map units", "the same statistics", async () => {
    for (const unit of [1e-12, 1e9]) await expectSameStatistics(edit.withMapValues(files, (value) => value * unit));
  });

  property("map offset", "the same statistics", () =>
    expectSameStatistics(edit.withMapValues(files, (value) => value + 100)),
  );

  property("score units", "the same statistics", async () => {
    await expectSameStatistics(edit.withScores(files, scores, (value) => value * 1e-9));
    await expectSameStatistics(edit.withScores(files, scores, (value) => value * 1e3 + 1e7));
  });

  const withOneNaN = once(() => run(edit.withVoxel(files, Number.NaN, "first")));

  property("NaN", "in one map, a sound answer", async () => expectSound(await withOneNaN()));

  property("NaN everywhere", "at that voxel, the same answer", async () =>
    expectClose(await run(edit.withVoxel(files, Number.NaN, "all")), await withOneNaN(), 0, ACCOUNTS),
  );

  property("missing score", "it is as if that row were not there", async () => {
    const outcome = await expectSoundOrRefused(edit.withoutScore(files, scores, "cell"));
    if (outcome) expectClose(outcome, await run(edit.withoutScore(files, scores, "row")), 0, ACCOUNTS);
  });

  property("constant feature", "a sound answer", async () => expectSound(await run(edit.withVoxel(files, 3, "all"))));

  const expectRefused = (given) => expect(run(given)).rejects.toBeInstanceOf(InputError);

  property("constant maps", "a refusal", () => expectRefused(edit.withMapValues(files, () => 3)));

  property("constant score", "a refusal", () => expectRefused(edit.withScores(files, scores, () => 3)));

  property("fewest people", "refusals, and then sound answers", async () => {
    let answers = 0;
    for (let count = 1; count <= FEW_PEOPLE && answers < 2; count++) {
      if (await expectSoundOrRefused(edit.withPeople(files, count), people && { [people]: count })) answers++;
    }
    expect(answers).toBe(2);
  });

  test("abort: it stops at the start and in its last stage, and spoils nothing", async () => {
    await plain();
    const reason = new Error("Stopped");
    await expect(run(files, {}, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    if (!stages.size) return;
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === [...stages].at(-1) && controller.abort(reason);
    await expect(run(files, {}, { signal: controller.signal, onProgress })).rejects.toBe(reason);
    await expectSame(await run());
  });

  test("saved and reopened, it has the same result, maps and presentation", async () => {
    const outcome = await plain();
    const saved = storedArtefacts(outcome).map(async ({ name, bytes }) => sourceOf(name, await bytes()));
    const reopened = await reopen(...(await Promise.all(saved)));
    expect(lasting(reopened)).toEqual(lasting(outcome));
    expect(disagreements(reopened.presentation, await present(outcome), 0)).toEqual([]);
  });
});
