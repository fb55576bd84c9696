// Smooth fields with a planted effect, whose population correlations are known.
import { noiseTaps } from "../../../packages/sdk/src/analyses/clustsim/smooth-noise.js";
import type { Random } from "../../../packages/sdk/src/resampling/random.js";
import { blurCovariance } from "../../../packages/sdk/src/stats/gaussian.js";
import { FWHM_VOXELS, gaussianFields } from "./maps.js";

const SIDE = 16;
export const fields = gaussianFields(SIDE, 0);

export interface World {
  /** The true r at a voxel, as a share of the world's r. */
  shape(place: number[]): number;
  /** The share of the noise that all voxels have in common. */
  global: number;
}

const fromCentre = (place: number[]) => Math.hypot(...place.map((index) => index - SIDE / 2));
const blob = (place: number[]) => Math.exp(-(fromCentre(place) ** 2) / 8);

export const worlds: Record<string, World> = {
  "a small blob": { shape: blob, global: 0 },
  "a plateau": { shape: (place) => Number(fromCentre(place) <= 3.5), global: 0 },
  "a blob under a global signal": { shape: blob, global: 0.25 },
  "effects everywhere": {
    shape: (place) => place.reduce((product, index) => product * Math.cos(index / 2), 1),
    global: 0,
  },
};

const places = Array.from({ length: SIDE ** 3 }, (_, v) => [
  v % SIDE,
  Math.floor(v / SIDE) % SIDE,
  Math.floor(v / SIDE / SIDE),
]);
const lagged = Array.from({ length: SIDE }, (_, lag) => blurCovariance(noiseTaps(FWHM_VOXELS), lag));

export function populationOf({ shape, global }: World, r: number) {
  const slopes = Float64Array.from(places, (place) => (r * shape(place)) / Math.sqrt(1 - (r * shape(place)) ** 2));
  return {
    async draw(random: Random, people: number) {
      const maps = await fields.draw(random, people);
      const score = maps.map((map) => {
        const [value, shared, own] = [random.normal(), Math.sqrt(global) * random.normal(), Math.sqrt(1 - global)];
        for (let v = 0; v < map.length; v++) map[v] = own * map[v] + shared + slopes[v] * value;
        return value;
      });
      return { maps, score };
    },
    /** The population r of the mean of these voxels, and its slope on the score. */
    truth(features: number[]) {
      let variance = 0;
      for (const a of features) {
        const [x, y, z] = places[a];
        for (const b of features) {
          variance +=
            lagged[Math.abs(x - places[b][0])] *
            lagged[Math.abs(y - places[b][1])] *
            lagged[Math.abs(z - places[b][2])];
        }
      }
      const slope = features.reduce((sum, v) => sum + slopes[v], 0) / features.length;
      return { slope, r: slope / Math.sqrt(slope ** 2 + global + ((1 - global) * variance) / features.length ** 2) };
    },
  };
}
