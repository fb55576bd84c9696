// Studies in which the maps and the tested score are unrelated, each with something that breaks a careless test.
import type { CorrelateOptions } from "@truer/sdk";
import type { Random } from "../../../packages/sdk/src/resampling/random.js";

export interface NullStudy {
  columns: Record<string, (number | string)[]>;
  options: CorrelateOptions;
}

/** Makes the table, and may change the maps in place. */
export type NullDesign = (maps: Float32Array[], random: Random) => NullStudy;

const normals = (maps: Float32Array[], random: Random) => maps.map(() => random.normal());

function update(map: Float32Array, next: (value: number, feature: number) => number): void {
  for (let feature = 0; feature < map.length; feature++) map[feature] = next(map[feature], feature);
}

/** Scales each person's departure from the mean map, so that means stay equal. */
function spread(maps: Float32Array[], factorOf: (person: number) => number, centre = meanMap(maps)): void {
  for (const [person, map] of maps.entries())
    update(map, (value, v) => centre[v] + (value - centre[v]) * factorOf(person));
}

const meanMap = (maps: Float32Array[]) =>
  maps[0].map((_, v) => maps.reduce((sum, map) => sum + map[v], 0) / maps.length);

/** Mixes the second of a pair with the first, so that both maps and scores correlate by `share`. */
function relate(maps: Float32Array[], score: number[], first: number, share: number): void {
  const own = Math.sqrt(1 - share * share);
  update(maps[first + 1], (value, v) => share * maps[first][v] + own * value);
  score[first + 1] = share * score[first] + own * score[first + 1];
}

const plain: NullDesign = (maps, random) => ({
  columns: { score: normals(maps, random) },
  options: { score: "score" },
});

const covariates: NullDesign = (maps, random) => {
  const [age, own] = [normals(maps, random), normals(maps, random)];
  const motion = age.map((value) => 0.6 * value + 0.8 * random.normal());
  const sex = age.map((value, i) => (i < 2 ? "FM"[i] : value + random.normal() > 0 ? "F" : "M"));
  const centre = meanMap(maps);
  const sd = centre.map((mean, v) => Math.sqrt(maps.reduce((sum, map) => sum + (map[v] - mean) ** 2, 0) / maps.length));
  for (const [i, map] of maps.entries()) update(map, (value, v) => value + sd[v] * (0.7 * age[i] + 0.3 * motion[i]));
  const score = own.map((value, i) => value + 0.7 * age[i] + 0.4 * motion[i]);
  return { columns: { score, age, motion, sex }, options: { score: "score", covariates: ["age", "motion", "sex"] } };
};

const siblings: NullDesign = (maps, random) => {
  const score = normals(maps, random);
  for (let first = 0; first + 1 < maps.length; first += 2) relate(maps, score, first, 0.7);
  return { columns: { score, family: maps.map((_, i) => i >> 1) }, options: { score: "score", family: "family" } };
};

const twins: NullDesign = (maps, random) => {
  const score = normals(maps, random);
  const third = 2 * Math.floor(maps.length / 6);
  const type = maps.map((_, i) => (i < third ? "identical" : i < 2 * third ? "fraternal" : "single"));
  for (let first = 0; first < 2 * third; first += 2) relate(maps, score, first, first < third ? 0.9 : 0.45);
  const family = maps.map((_, i) => (i < 2 * third ? i >> 1 : i));
  return { columns: { score, family, type }, options: { score: "score", family: "family", familyType: "type" } };
};

const sites: NullDesign = (maps, random) => {
  const site = maps.map((_, i) => (i < maps.length / 5 ? 2 : i % 2));
  spread(maps, (i) => site[i] + 1);
  const score = site.map((each) => each + (each + 1) * random.normal());
  return { columns: { score, site }, options: { score: "score", site: "site" } };
};

const skewed: NullDesign = (maps, random) => ({
  columns: { score: normals(maps, random).map(Math.exp) },
  options: { score: "score" },
});

const groups =
  (count: number, smallerSd: number): NullDesign =>
  (maps) => {
    const group = maps.map((_, i) => (i < maps.length / 4 ? "small" : `large ${i % (count - 1)}`));
    // Fields have a true mean of zero; the mean of the sample would tie the groups together.
    if (smallerSd !== 1) spread(maps, (i) => (group[i] === "small" ? smallerSd : 1), new Float32Array(maps[0].length));
    return { columns: { group }, options: { score: "group" } };
  };

/** These make sense on any maps. */
export const commonDesigns: Record<string, NullDesign> = {
  plain,
  "correlated covariates": covariates,
  siblings,
  "unequal site variance": sites,
  "skewed score": skewed,
  "two groups, 1 to 3": groups(2, 1),
};

/** These need maps whose true mean is zero, or add nothing on real ones. */
export const fieldDesigns: Record<string, NullDesign> = {
  "twins and singletons": twins,
  "two groups, the smaller with 3 times the SD": groups(2, 3),
  "two groups, the larger with 3 times the SD": groups(2, 1 / 3),
  "three groups (F), the smallest with 3 times the SD": groups(3, 3),
  "one sample with a covariate": (maps, random) => ({
    columns: { age: normals(maps, random) },
    options: { oneSample: true, covariates: "age" },
  }),
  "ranks with covariates": (maps, random) => ({
    columns: { score: normals(maps, random).map(Math.exp), age: normals(maps, random) },
    options: { score: "score", covariates: "age", method: "rank" },
  }),
  "an interaction with a group": (maps, random) => ({
    columns: { score: normals(maps, random), sex: maps.map((_, i) => "FM"[i % 2]) },
    options: { formula: "score * sex", score: "score:sex" },
  }),
  "three scores": (maps, random) => ({
    columns: { a: normals(maps, random), b: normals(maps, random), c: normals(maps, random) },
    options: { score: ["a", "b", "c"], heldOut: false },
  }),
};
