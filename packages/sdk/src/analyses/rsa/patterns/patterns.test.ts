import { expect, test } from "vitest";
import { createStudy } from "../../../study/from-arrays.js";
import { distanceMm } from "../../../study/place.js";
import { rsa } from "../rsa.js";
import {
  crossnobis,
  DISTANCES,
  largestGap,
  lowerOf,
  METHODS,
  mean,
  normals,
  range,
  solve,
  squareFrom,
  sum,
} from "../testing/reference.js";

const CONDITIONS = 9;
const layout = {
  kind: "volume",
  grid: { shape: [7, 3, 3], oriented: true, affine: range(4).map((i) => range(4).map((j) => Number(i === j))) },
};
const studyOf = (maps, runs = 1, space = undefined) =>
  createStudy({
    maps,
    layout: space,
    columns: {
      condition: maps.map((_, row) => `c${row % CONDITIONS}`),
      run: maps.map((_, row) => Math.floor(row / CONDITIONS) % runs),
      participant_id: maps.map((_, row) => `sub-${Math.floor(row / CONDITIONS / runs)}`),
    },
  });
const byCondition = (maps) => range(CONDITIONS).map((own) => maps.filter((_, row) => row % CONDITIONS === own));
const rdmOf = async (study, options) => (await rsa(study, options)).maps.layers.rdm;
const model = { name: "m", values: squareFrom(normals(9, CONDITIONS, 2)) };

test.each(Object.keys(DISTANCES))(
  "%s distance matches its definition, far from zero and past one chunk",
  async (distance) => {
    const maps = normals(1, CONDITIONS, 2100).map((map) => map.map((value) => Math.fround(value + 5000)));
    const expected = lowerOf(squareFrom(maps, DISTANCES[distance]));
    expect(largestGap(await rdmOf(studyOf(maps), { distance }), expected) / mean(expected)).toBeLessThan(1e-5);
  },
);

test("a run that is a copy of another stops crossnobis, unless it was asked for by name", async () => {
  const maps = normals(3, 2 * CONDITIONS, 20);
  const study = studyOf([...maps, ...maps.slice(0, CONDITIONS)], 3);
  await expect(rsa(study, {})).rejects.toThrow("identical map in two runs");
  const { warnings } = (await rsa(study, { distance: "crossnobis" })).result;
  expect(warnings.map(({ code }) => code)).toContain("duplicate-maps");
});

test("crossnobis is the default with runs, and whitens by the shrunken covariance of residuals", async () => {
  const maps = normals(2, 3 * CONDITIONS, 6);
  const plain = lowerOf(squareFrom(byCondition(maps), crossnobis));
  expect(largestGap(await rdmOf(studyOf(maps, 3), {}), plain)).toBeLessThan(1e-5);

  const noise = normals(3, 30, 7).map(([common, ...own]) =>
    Float32Array.from(own, (value, at) => (at + 1) * (value + common)),
  );
  const columns = range(6).map((at) => noise.map((row) => row[at] - mean(noise.map((each) => each[at]))));
  const covariance = columns.map((a) =>
    columns.map((b) => ((a === b ? 1 : 0.7) * sum(a.map((value, at) => value * b[at]))) / 29),
  );
  const whitened = squareFrom(byCondition(maps), (a, b) => crossnobis(a, b, (gap) => solve(covariance, gap)));
  expect(
    largestGap(await rdmOf(studyOf(maps, 3), { residuals: () => [noise], shrinkage: 0.3 }), lowerOf(whitened)),
  ).toBeLessThan(1e-5);
});

test.each([
  ["correlation", "spearman", 1],
  ["euclidean", "pearson", 1],
  ["crossnobis", "kendall", 2],
  ["crossnobis", "pearson", 2, "shrinkage"],
])(
  "a searchlight by %s and %s gives each sphere's own result, after a wild voxel too",
  async (distance, method, runs, noise) => {
    const maps = normals(4, runs * CONDITIONS, 63).map((map) =>
      map.map((value, at) => (at === 7 ? 1e4 * value : value)),
    );
    const study = studyOf(maps, runs, layout);
    const options = { distance, method, noise, models: [model], permutations: 0 };
    const { r_1 } = (await rsa(study, { ...options, searchlight: 2 })).maps.layers;
    for (const centre of [4, 10, 11, 13, 33, 62]) {
      const features = Int32Array.from(range(63).filter((other) => distanceMm(study.space, centre, other) <= 2));
      const { result } = await rsa(study, { ...options, roi: { name: "sphere", features } });
      expect(r_1[centre]).toBeCloseTo(result.models[0].r, 4);
    }
  },
);

test("a constant pattern is named in a region, and only counted in a searchlight", async () => {
  const maps = normals(5, CONDITIONS, 63);
  maps[2] = maps[2].map((value, at) => (at % 7 < 3 ? 0.1 : value));
  const { result, artefacts } = await rsa(studyOf(maps, 1, layout), {
    models: [model],
    searchlight: 1,
    permutations: 19,
  });
  expect(result.searchlight).toMatchObject({ failed: 18, centres: 45 });
  expect(artefacts.map(({ name }) => name)).toContain("failed.nii.gz");
  maps[2].fill(0.1);
  await expect(rsa(studyOf(maps))).rejects.toThrow(/condition c2 is constant/);
  const { warnings } = (await rsa(studyOf(maps), { distance: "euclidean" })).result;
  expect(warnings).toEqual([{ code: "constant-pattern", message: expect.stringMatching(/condition c2/) }]);
});

test.each([1, 7])("a planted geometry is found, and only there, in %i people", async (people) => {
  const points = normals(6, CONDITIONS, 3);
  const weights = normals(7, 63, 3);
  const maps = normals(8, people * CONDITIONS, 63).map((map, row) =>
    map.map(
      (value, at) => value + (at % 7 < 2 ? 4 * sum(points[row % CONDITIONS].map((x, k) => x * weights[at][k])) : 0),
    ),
  );
  const study = studyOf(maps, 1, layout);
  const options = { models: [{ name: "m", features: points }], distance: "euclidean", permutations: 199 };
  const { clusters } = (await rsa(study, { ...options, searchlight: 1.5 })).result.searchlight.models[0];
  expect(clusters.length).toBeGreaterThan(0);
  for (const { peak } of clusters) expect(peak.voxel[0]).toBeLessThan(3);

  const atlas = { name: "halves", labels: Int32Array.from(range(63), (at) => (at % 7 < 2 ? 1 : 2)), names: {} };
  const { regions } = (await rsa(study, { ...options, atlas })).result;
  expect(regions.map(({ models }) => models[0].pFwe <= 0.05)).toEqual([true, false]);
  const roi = { name: "second", features: Int32Array.from(range(63).filter((at) => at % 7 >= 2)) };
  const alone = (await rsa(study, { ...options, roi })).result;
  expect([regions[1].mds, regions[1].models[0].mds]).toEqual([alone.mds, alone.models[0].mds]);
  const planted = maps.slice(0, CONDITIONS).map((map) => map.filter((_, at) => at % 7 < 2));
  const [{ r, people: [first] = [r] }] = regions[0].models;
  expect(first).toBeCloseTo(METHODS.pearson(lowerOf(squareFrom(planted)), lowerOf(squareFrom(points))), 5);
});

test("a model without labels is refused when each run has its own order", async () => {
  const condition = [..."abcdedbeac"];
  const study = createStudy({
    maps: normals(1, 10, 5),
    columns: { condition, run: condition.map((_, row) => Number(row > 4)) },
  });
  const models = [{ name: "m", ratings: [1, 2, 4, 8, 9] }];
  await expect(rsa(study, { models })).rejects.toThrow(/--conditions/);
  expect((await rsa(study, { models, conditions: [..."edcba"], permutations: 0 })).result.labels).toEqual([..."edcba"]);
});
