// The haemodynamic response, as a difference of two gamma densities.
import type { TaskEvent } from "../reading/events.js";
import type { Timing } from "../reading/timing.js";

/** Delays and the width in seconds. `ratio` is the undershoot's area over the peak's. */
const SHAPES = {
  spm: { peak: 6, undershoot: 16, width: 1, ratio: 1 / 6 },
  glover: { peak: 6, undershoot: 12, width: 0.9, ratio: 0.48 },
};
const LENGTH_S = 32;
const STEP_S = 0.01;

export type ResponseShape = keyof typeof SHAPES;

/** The response to a stimulus that starts at 0 and never ends, at every step. It settles at 1. */
function stepResponse({ peak, undershoot, width, ratio }: (typeof SHAPES)[ResponseShape]): Float64Array {
  const cumulative = (delay: number) => {
    const sums = new Float64Array(LENGTH_S / STEP_S + 1);
    for (let step = 1; step < sums.length; step++) {
      const x = ((step - 0.5) * STEP_S) / width;
      sums[step] = sums[step - 1] + x ** (delay / width - 1) * Math.exp(-x);
    }
    return sums.map((sum) => sum / sums[sums.length - 1]);
  };
  const [rise, fall] = [cumulative(peak), cumulative(undershoot)];
  return rise.map((value, step) => (value - ratio * fall[step]) / (1 - ratio));
}

const tables = new Map<ResponseShape, Float64Array>();

/** The expected signal at each image. A long block reaches 1, and an instant has the area of one second. */
export function regressorOf(events: readonly TaskEvent[], { images, tr, start }: Timing, shape: ResponseShape) {
  const table = tables.get(shape) ?? stepResponse(SHAPES[shape]);
  tables.set(shape, table);
  const risen = (time: number) => {
    if (time <= 0 || time >= LENGTH_S - STEP_S) return Number(time > 0);
    const step = Math.floor(time / STEP_S);
    return table[step] + (time / STEP_S - step) * (table[step + 1] - table[step]);
  };
  const regressor = new Float64Array(images);
  for (const { onset, duration } of events) {
    const [from, length, height] = duration ? [onset, duration, 1] : [onset - STEP_S / 2, STEP_S, 1 / STEP_S];
    const end = Math.min(images, (from + length + LENGTH_S - start) / tr);
    for (let image = Math.max(0, Math.ceil((from - start) / tr)); image < end; image++) {
      const since = start + image * tr - from;
      regressor[image] += height * (risen(since) - risen(since - length));
    }
  }
  return regressor;
}
