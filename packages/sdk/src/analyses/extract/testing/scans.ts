// Simulated runs with a known answer, as the files that fMRIPrep would leave.
import type { Grid } from "../../../formats/layout.js";
import { encodeNifti } from "../../../formats/nifti/write.js";
import { type Source, sourceOf } from "../../../formats/source.js";
import { tsvText } from "../../../formats/tables/write.js";
import { type Random, randomAt, shuffle } from "../../../resampling/random.js";

export type Files = Map<string, Uint8Array | string>;

export const gridOf = (shape: Grid["shape"], mm = 3): Grid => ({
  shape,
  affine: [0, 1, 2, 3].map((row) =>
    [0, 1, 2, 3].map((column) =>
      row === 3 ? +(column === 3) : column === 3 ? (-mm * (shape[row] - 1)) / 2 : mm * +(row === column),
    ),
  ),
  oriented: true,
});

export function runImage(grid: Grid, values: Float32Array, tr?: number): Uint8Array {
  const bytes = encodeNifti(grid, values, values.length / (grid.shape[0] * grid.shape[1] * grid.shape[2]));
  if (tr === undefined) return bytes;
  new DataView(bytes.buffer, bytes.byteOffset).setFloat32(92, tr, true);
  // Millimetres and seconds.
  bytes[123] = 10;
  return bytes;
}

/** The sources whose names fit, each able to find the other files beside it. */
export function sourcesOf(files: Files, pattern: RegExp): Source[] {
  const open = (name: string): Source => ({
    ...sourceOf(name, files.get(name) ?? ""),
    async sibling(path) {
      const other = name.slice(0, name.lastIndexOf("/") + 1) + path;
      return files.has(other) ? open(other) : undefined;
    },
  });
  return [...files.keys()].filter((name) => pattern.test(name)).map(open);
}

const factorial = (n: number): number => (n ? n * factorial(n - 1) : 1);
const [PEAK, UNDERSHOOT] = [factorial(5), factorial(15)];

/** The canonical response to an instant, in closed form and with an area of 1. */
export const impulseResponse = (t: number): number =>
  t > 0 && t < 32 ? 1.2 * Math.exp(-t) * (t ** 5 / PEAK - t ** 15 / UNDERSHOOT / 6) : 0;

export interface World {
  people: number;
  sessions: number;
  runs: number;
  trials: number;
  /** Each parcel is one slice of the grid, this many voxels on a side. */
  side: number;
  /** A parcel's effect in a voxel is the person's amplitude times `mean` + `spread` × a normal draw. */
  parcels: { name: string; mean: number; spread: number }[];
  /** Of the people's amplitudes, in percent: their mean, SD and correlation between sessions. */
  amplitude: [mean: number, sd: number, r: number];
  /** In percent. Half of its variance is shared by a parcel's voxels. */
  noise: number;
  rho: number;
  seed: number;
}

export const TR = 1.2;
const TRIAL_S = 6;

export const usualWorld: World = {
  people: 12,
  sessions: 2,
  runs: 3,
  trials: 24,
  side: 4,
  parcels: [
    { name: "level", mean: 1, spread: 0 },
    { name: "pattern", mean: 0, spread: 1 },
    { name: "noise", mean: 0, spread: 0 },
  ],
  amplitude: [4, 1.5, 0.8],
  noise: 0.5,
  rho: 0.3,
  seed: 1,
};

function drawRun(world: World, effects: Float64Array, noise: number, random: Random) {
  const images = Math.ceil((world.trials * TRIAL_S + 24) / TR);
  const conditions = shuffle(
    Array.from({ length: world.trials }, (_, trial) => (trial % 2 ? "hard" : "easy")),
    random,
  );
  const onsets = conditions.map((_, trial) => Number((6 + TRIAL_S * trial + TR * random.below(2)).toFixed(1)));
  const size = world.side ** 2;
  const values = new Float32Array(images * effects.length);
  const state = Float64Array.from({ length: effects.length + world.parcels.length }, random.normal);
  const slopes = effects.map(random.normal);
  const confounds: number[][] = [];
  let position = 0;
  for (let image = 0; image < images; image++) {
    const response = (wanted: string) =>
      onsets.reduce(
        (sum, onset, trial) => sum + (conditions[trial] === wanted ? impulseResponse(image * TR - onset) : 0),
        0,
      );
    const [hard, easy] = [response("hard"), response("easy")];
    for (let i = 0; i < state.length; i++)
      state[i] = world.rho * state[i] + Math.sqrt(1 - world.rho ** 2) * random.normal();
    position = 0.8 * position + 0.1 * random.normal();
    const isJolt = random.uniform() < 0.01;
    confounds.push([position, image ? (isJolt ? 2 : 0.1) : Number.NaN]);
    for (let voxel = 0; voxel < effects.length; voxel++) {
      const shared = state[effects.length + Math.floor(voxel / size)];
      const nuisance = slopes[voxel] * ((2 * image) / images + 5 * position) + (isJolt ? 20 * random.normal() : 0);
      // A parcel without an effect has no response at all, which keeps such parcels independent of each other.
      const signal = effects[voxel] && 2 * (hard + easy) + (effects[voxel] * (hard - easy)) / 2;
      const percent = signal + nuisance + noise * Math.SQRT1_2 * (state[voxel] + shared);
      values[image * effects.length + voxel] = 800 * (1 + percent / 100);
    }
  }
  const events = onsets.map((onset, trial) => [onset, 0, conditions[trial], random.below(10) ? 1 : 0]);
  return {
    values,
    events: tsvText(["onset", "duration", "trial_type", "correct"], events),
    confounds: tsvText(["trans_x", "framewise_displacement"], confounds),
  };
}

/** Runs with drift, head motion, jolts to censor, and noise whose size differs between people. */
export function simulateScans(changes: Partial<World> = {}) {
  const world = { ...usualWorld, ...changes };
  const { side, parcels, seed } = world;
  const grid = gridOf([side, side, parcels.length]);
  const labels = Int16Array.from(
    { length: side * side * parcels.length },
    (_, voxel) => 1 + Math.floor(voxel / side ** 2),
  );
  const files: Files = new Map<string, Uint8Array | string>([
    ["atlas.nii", encodeNifti(grid, labels)],
    [
      "atlas.tsv",
      tsvText(
        ["index", "name"],
        parcels.map(({ name }, at) => [at + 1, name]),
      ),
    ],
  ]);
  const layout = randomAt(seed, "simulated pattern", 0);
  const pattern = Float64Array.from(
    labels,
    (label) => parcels[label - 1].mean + parcels[label - 1].spread * layout.normal(),
  );
  const [mean, sd, r] = world.amplitude;
  const ids = Array.from({ length: world.people }, (_, person) => `sub-${String(person + 1).padStart(2, "0")}`);
  const amplitudes = ids.map((id, person) => {
    const random = randomAt(seed, "simulated person", person);
    const [trait, noise] = [random.normal(), world.noise * Math.exp(0.2 * random.normal())];
    return Array.from({ length: world.sessions }, (_, session) => {
      const amplitude = mean + sd * (Math.sqrt(r) * trait + Math.sqrt(1 - r) * random.normal());
      for (let run = 1; run <= world.runs; run++) {
        const drawn = drawRun(
          world,
          pattern.map((value) => amplitude * value),
          noise,
          random,
        );
        const stem = `${id}/ses-${session + 1}/func/${id}_ses-${session + 1}_task-stroop_run-${run}`;
        files.set(`fmriprep/${stem}_space-MNI_desc-preproc_bold.nii`, runImage(grid, drawn.values, TR));
        files.set(`fmriprep/${stem}_desc-confounds_timeseries.tsv`, drawn.confounds);
        files.set(`bids/${stem}_events.tsv`, drawn.events);
      }
      return amplitude;
    });
  });
  return { files, grid, ids, amplitudes, pattern };
}

export const inputsOf = (files: Files) => ({
  bold: sourcesOf(files, /_bold\./),
  events: sourcesOf(files, /_events\.tsv/),
  atlas: sourcesOf(files, /^atlas\.nii/),
});
