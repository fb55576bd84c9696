import { describe, expect, test } from "vitest";
import { encodeNifti } from "../../formats/nifti/write.js";
import { type Source, sourceOf } from "../../formats/source.js";
import { rollCallOf } from "../../frontend/preview.js";
import { runAnalysis } from "../../registry/run.js";
import { randomAt } from "../../resampling/random.js";
import { present } from "./code.js";
import { reliabilityAnalysis } from "./descriptor.js";
import { intraclass } from "./icc.js";
import { simulateTrials } from "./testing/simulate.js";

const csv = (name: string, rows: unknown[][]) => sourceOf(name, rows.map((row) => row.join(",")).join("\n"));

async function run(sources: Record<string, Source[]>, options = {}) {
  const outcome = await runAnalysis(reliabilityAnalysis, sources, options, { threads: 1 });
  const { matched, dropped } = await rollCallOf(reliabilityAnalysis, sources, options);
  expect([matched.length, dropped]).toEqual([outcome.result.subjects, outcome.result.dropped]);
  const { headline, methods, sections, title } = present(outcome.result as never, outcome.maps);
  const words = sections.flatMap(({ blocks }) =>
    blocks.map((block) => [block.text, block.caption, block.kind === "table" && block.rows]),
  );
  expect([title, headline, methods, words].flat(5).filter(Boolean).join(" ")).not.toMatch(/undefined|NaN|null/);
  return { ...outcome.result, layers: outcome.maps?.layers, files: outcome.artefacts.map(({ name }) => name) };
}

describe("tables of trials", () => {
  const { subject, session, condition, regions } = simulateTrials(
    { people: 12, trials: [6, 6], r: 0.7, noiseRatio: 1 },
    randomAt(0, "t", 0),
  );
  const rows = regions[0].values.map((y, row) => [
    subject[row],
    session[row],
    ["easy", "hard"][condition[row]],
    y,
    -y,
    subject[row] % 5,
  ]);
  const header = ["Subject", "visit", "condition", "lh_a", "lh_b", "age"];
  const trials = [csv("trials.csv", [header, ...rows])];
  const options = { contrast: "Hard,easy", value: "lh_a" };

  test("ids, sessions and conditions are found by their names", async () => {
    const result = await run({ trials }, options);
    expect(result).toMatchObject({ source: "trials", subjects: 12, trials: 12, hierarchical: { converged: true } });
    expect(result.settings).toMatchObject({ subject: "Subject", session: "visit", condition: "condition" });
  });

  test("someone who missed a session is listed as dropped before the run", async () => {
    const some = [
      csv("trials.csv", [header, ...rows.filter(([id, visit]) => id !== subject[0] || visit !== session[0])]),
    ];
    expect((await run({ trials: some }, { ...options, hierarchical: false })).dropped).toHaveLength(1);
    expect(await rollCallOf(reliabilityAnalysis, { trials }, {})).toBeUndefined();
  });

  test("an option for scans asks for the scans", async () => {
    await expect(run({ table: trials }, { tr: 2 })).rejects.toThrow(/--bold is missing.*--tr/);
  });

  test("a file for each person and session gives the same, with both taken from its name", async () => {
    const files = [1, 2].flatMap((visit) =>
      [...new Set(subject)].map((id) => {
        const own = rows.filter((row) => row[0] === id && row[1] === visit).map((row) => row.slice(2));
        return csv(`sub-${id}_ses-${visit}_events.csv`, [header.slice(2), ...own]);
      }),
    );
    const [apart, together] = [await run({ trials: files }, options), await run({ trials }, options)];
    expect([apart.icc, apart.hierarchical]).toEqual([together.icc, together.hierarchical]);
  });

  test("a pattern picks regions, and --where picks trials", async () => {
    const result = await run({ trials }, { ...options, value: "lh_*", where: "subject not in (1, 2)", score: "age" });
    expect(result.regions).toMatchObject([
      { name: "lh_a", subjects: 10 },
      { name: "lh_b", subjects: 10 },
    ]);
    expect(result.regions[0].score.observed.r).toBeCloseTo(-result.regions[1].score.observed.r, 10);
  });

  test("a score comes from the trials or from a table of its own", async () => {
    const table = [
      csv("people.csv", [["participant_id", "age"], ...[...new Set(subject)].map((id) => [`sub-0${id}`, id % 5])]),
    ];
    const scored = { ...options, score: "age" };
    expect((await run({ trials, table }, scored)).score).toEqual((await run({ trials }, scored)).score);
  });

  test.each([
    [{ contrast: "hard,neutral" }, /names "neutral", but no trial has that value of "condition".*"easy" and "hard"/],
    [{ contrast: "hard,hard" }, /twice/],
    [{ session: "visit", where: "visit = 1" }, /"visit" holds one session only/],
    [{ where: "visit = 1 or subject < 3" }, /Only 2 people have values in every session/],
    [{ score: "lh_b" }, /one number per person/],
    [{ value: "condition" }, /not a number/],
    [{ value: undefined }, /--value is missing/],
    [{ items: "lh_a,lh_b" }, /different kinds of data/],
  ])("%j is refused with its cause", async (change, message) => {
    await expect(run({ trials }, { ...options, ...change })).rejects.toThrow(message);
  });
});

describe("tables of scores", () => {
  const scores = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
  ];
  const wide = [
    csv("wide.csv", [["id", "q1", "q2", "q3", "q4"], ...scores.map((row, id) => [id, ...row]), [6, 1, "NA", 1, 1]]),
  ];
  const long = [
    csv("long.csv", [["id", "session", "y"], ...scores.flatMap((row, id) => row.map((y, at) => [id, at, y]))]),
  ];

  test("a row per person and a row per session agree, and fit no model", async () => {
    const [byColumns, byRows] = [
      await run({ table: wide }, { columns: "q*" }),
      await run({ table: long }, { value: "y" }),
    ];
    expect(byColumns.icc.consistency).toBeCloseTo(0.7148, 4);
    expect(byColumns.dropped).toEqual([{ id: "6", reason: "no value for q2" }]);
    expect(byRows).toMatchObject({ source: "scores", icc: byColumns.icc });
    expect(byRows.hierarchical).toBeUndefined();
  });

  test.each([[["q2"]], [["q3", "q4"]]])(
    "items %j that run the other way are refused until they are named",
    async (turned) => {
      const { normal } = randomAt(1, "items", 0);
      const names = ["q1", "q2", "q3", "q4"];
      const answers = Array.from({ length: 40 }, normal).map((trait) => names.map(() => trait + normal()));
      const tableOf = (some) => [
        csv("items.csv", [
          ["id", ...names],
          ...answers.map((row, id) => [id, ...row.map((value, at) => (some.includes(names[at]) ? 6 - value : value))]),
        ]),
      ];
      const [table, items] = [tableOf(turned), "q*"];
      await expect(run({ table }, { items })).rejects.toThrow(`--reverse "${turned}"`);
      const { r } = (await run({ table: tableOf([]) }, { items })).internalConsistency;
      const named = await run({ table }, { items, reverse: turned });
      expect([named.internalConsistency.r, named.warnings]).toEqual([expect.closeTo(r, 9), []]);
      const asIs = await run({ table }, { items, reverse: "none" });
      expect(asIs.internalConsistency.r).toBeLessThan(r - 0.3);
      expect(asIs.warnings).toMatchObject([{ code: "reversed-items" }]);
    },
  );

  test("a total or a code among the items is refused", async () => {
    const { below } = randomAt(1, "answers", 0);
    const rows = Array.from({ length: 30 }, (_, id) => [id, ...[0, 1, 2].map(() => 1 + (id % 3) + below(3))]);
    const tableOf = (some) => [
      csv("items.csv", [["id", "q_sum", "q1", "q2", "q3"], ...some.map(([id, a, b, c]) => [id, a + b + c, a, b, c])]),
    ];
    await expect(run({ table: tableOf(rows) }, { items: "q*" })).rejects.toThrow(/"q_sum" follows exactly/);
    const [table, items] = [tableOf(rows.with(0, [0, 2, 9, 1])), "q*,!q_sum"];
    await expect(run({ table }, { items })).rejects.toThrow(/"q2".* is 9, which looks like a code/);
    expect((await run({ table }, { items, missing: "q2=9" })).subjects).toBe(29);
  });

  test("a response time of 0 is refused until it is declared", async () => {
    const table = [
      csv("times.csv", [
        ["id", "session", "Stim.RT"],
        ...scores.flatMap((row, id) => row.map((y, at) => [id, at, id ? 400 + y : 0])),
      ]),
    ];
    await expect(run({ table }, { value: "Stim.RT" })).rejects.toThrow('--missing "Stim.RT=0"');
    expect((await run({ table }, { value: "Stim.RT", missing: "Stim.RT=0" })).dropped).toMatchObject([{ id: "0" }]);
    expect((await run({ table }, { value: "Stim.RT", notMissing: 0 })).subjects).toBe(6);
  });

  test("items give Cronbach's alpha", async () => {
    const variance = (values: number[]) =>
      values.reduce((sum, y) => sum + y * y, 0) - values.reduce((a, b) => a + b) ** 2 / 6;
    const ofItems = [0, 1, 2, 3].map((item) => variance(scores.map((row) => row[item]))).reduce((a, b) => a + b);
    const alpha = (4 / 3) * (1 - ofItems / variance(scores.map((row) => row.reduce((a, b) => a + b))));
    expect((await run({ table: wide }, { items: "q1,q2,q3,q4" })).internalConsistency.r).toBeCloseTo(alpha, 12);
  });

  test("one score per person has no reliability", async () => {
    await expect(run({ table: wide }, { value: "q1" })).rejects.toThrow(/one session only/);
  });
});

describe("test and retest maps", () => {
  // More voxels than one block of the kernel, and an odd number.
  const grid = {
    shape: [17, 17, 15],
    affine: [
      [2, 0, 0, 0],
      [0, 2, 0, 0],
      [0, 0, 2, 0],
      [0, 0, 0, 1],
    ],
    oriented: true,
  };
  const [people, voxels] = [9, 17 * 17 * 15];
  const random = randomAt(0, "maps", 0);
  const traits = Array.from({ length: people }, () =>
    Float32Array.from({ length: voxels }, () => 1000 + random.normal()),
  );
  const maps = [0, 0.5].map((shift) => traits.map((trait) => trait.map((value) => value + shift + random.normal())));
  const image = (name: string, values: Float32Array, count = 1) =>
    sourceOf(name, encodeNifti(grid as never, values, count));
  const filesOf = (session: number, name: (id: number) => string) =>
    maps[session].map((map, id) => image(name(id + 1), map));
  const [first, second] = [0, 1].map((session) => filesOf(session, (id) => `sub-0${id}_ses-${session + 1}.nii`));
  const plainAt = (voxel: number) => intraclass(maps.map((session) => session.map((map) => map[voxel])));

  test("each voxel has the ICC of its own table, and each parcel that of its mean", async () => {
    const atlas = [
      image(
        "atlas.nii",
        Float32Array.from({ length: voxels }, (_, voxel) => (voxel < 2 ? 1 : voxel < 100 ? 5 : 0)),
      ),
    ];
    const { layers, regions, files } = await run({ test: first, retest: second.toReversed(), atlas });
    for (const voxel of [0, 1, 4095, 4096, voxels - 1]) {
      const { consistency, agreement, consistencyCi } = plainAt(voxel);
      const expected = [consistency, agreement, ...consistencyCi].map((value) => expect.closeTo(value, 6));
      expect([layers.consistency, layers.agreement, layers.low, layers.high].map((layer) => layer[voxel])).toEqual(
        expected,
      );
    }
    expect(regions).toMatchObject([{ features: 2 }, { features: 98 }]);
    const means = maps.map((session) => session.map((map) => (map[0] + map[1]) / 2));
    expect(regions[0].icc.consistency).toBeCloseTo(intraclass(means).consistency, 10);
    expect(files).toEqual(expect.arrayContaining(["icc_consistency.nii.gz", "icc_regions.nii.gz", "reliability.tsv"]));
  });

  test("people are paired by whatever differs in the names, and stacks only with --by-order", async () => {
    const { icc } = await run({ test: first, retest: second });
    const [test, retest] = ["pre", "post"].map((word, session) =>
      filesOf(session, (id) => `${word}/P${id}/con_0001.nii`),
    );
    expect((await run({ test, retest: retest.toReversed() })).icc).toEqual(icc);
    const [before, after] = maps.map((session, at) => [
      image(`all${at}.nii`, Float32Array.from(session.flatMap((map) => [...map])), people),
    ]);
    await expect(run({ test: before, retest: after })).rejects.toThrow(/--by-order/);
    expect((await run({ test: before, retest: after }, { byOrder: true })).icc).toEqual(icc);
  });

  test("people and voxels that one session lacks are left out", async () => {
    const holed = second.with(0, image(second[0].name, maps[1][0].with(0, Number.NaN)));
    const result = await run({ test: first, retest: holed });
    expect(result.features).toBe(voxels - 1);
    expect(result.layers.consistency[0]).toBeCloseTo(plainAt(1).consistency, 6);
    expect((await run({ test: first.slice(1), retest: second.slice(0, -1) })).dropped).toEqual(
      expect.arrayContaining([
        { id: "sub-01", reason: "no test map" },
        { id: "sub-09", reason: "no retest map" },
      ]),
    );
  });

  test("tables of features are matched by id and by name, in any order", async () => {
    const tableOf = (session: number, voxels: number[]) =>
      csv(`day${session}.csv`, [
        ["id", ...voxels.map((voxel) => `f${voxel}`)],
        ...maps[session].map((map, id) => [`P${id}`, ...voxels.map((voxel) => map[voxel])]),
      ]);
    const { layers } = await run({ test: [tableOf(0, [0, 1, 2])], retest: [tableOf(1, [2, 0, 1])] });
    expect([...layers.consistency]).toEqual([0, 1, 2].map((voxel) => expect.closeTo(plainAt(voxel).consistency, 6)));
  });

  test("the same maps twice, or one session alone, are refused", async () => {
    await expect(run({ test: first, retest: first })).rejects.toThrow(/same as their first map/);
    await expect(run({ test: first })).rejects.toThrow(/--retest is missing/);
  });
});
