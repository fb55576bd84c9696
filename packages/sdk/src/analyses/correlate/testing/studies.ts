import { randomAt } from "../../../resampling/random.js";
import { createStudy } from "../../../study/from-arrays.js";

/** Noise maps with two covariates that touch both maps and score. The first `planted` features follow the score. */
export function simulated({ people = 30, features = 67, planted = 0, strength = 1, seed = 1, layout = undefined }) {
  const random = randomAt(seed, "test study", 0);
  const normals = (count) => Array.from({ length: count }, () => random.normal());
  const [age, motion, own] = [normals(people), normals(people), normals(people)];
  const score = own.map((value, i) => value + 0.5 * age[i]);
  const maps = own.map((_, i) =>
    normals(features).map((noise, v) => Math.fround(noise + 0.4 * age[i] + (v < planted ? strength * own[i] : 0))),
  );
  const columns = { score, age, motion };
  const intercept = score.map(() => 1);
  const withColumns = (more) => createStudy({ maps, columns: { ...columns, ...more }, layout });
  return { maps, ...columns, intercept, study: withColumns({}), withColumns };
}

export const box = (x, y, z) => ({
  kind: "volume",
  grid: {
    shape: [x, y, z],
    oriented: true,
    affine: [
      [2, 0, 0, -10],
      [0, 2, 0, -20],
      [0, 0, 2, 0],
      [0, 0, 0, 1],
    ],
  },
});

/** The face neighbours of a voxel in a box. */
export const facesIn = (x, y, z) => (voxel) => {
  const [i, j, k] = [voxel % x, Math.floor(voxel / x) % y, Math.floor(voxel / x / y)];
  const steps = [i > 0 && -1, i < x - 1 && 1, j > 0 && -x, j < y - 1 && x, k > 0 && -x * y, k < z - 1 && x * y];
  return steps.filter(Boolean).map((step) => voxel + step);
};
