// Which images stand for each trial.
import { countsOf } from "../../../collections.js";
import { badOption } from "../../../registry/options.js";
import { quantileOf } from "../../../stats/intervals.js";
import type { TaskEvent } from "../reading/events.js";
import type { Scan } from "../reading/open-scans.js";

/** Seconds after the onset, ends included. For blocks, `to` counts from the block's end. */
export interface Window {
  from: number;
  to: number;
  blocks: boolean;
}

export interface Trial extends Required<TaskEvent> {
  /** Its images, counted among those that are kept. */
  first: number;
  count: number;
}

export type LostTrials = Record<"censored" | "outside" | "empty", number>;

const SHORTEST_BLOCK_S = 6;
const TOLERANCE_S = 1e-6;

export function windowOf(scans: readonly Scan[], given?: readonly number[], only?: readonly string[]): Window {
  if (given && given[0] > given[1]) throw badOption("window", given.join(), "the earlier time first");
  if (given) return { from: given[0], to: given[1], blocks: false };
  const events = scans.flatMap((scan) => scan.events.filter((event) => isTrial(event, only)));
  const blocks = quantileOf(Float64Array.from(events, ({ duration }) => duration).sort(), 0.5) >= SHORTEST_BLOCK_S;
  return blocks ? { from: 4.8, to: 2.4, blocks } : { from: 2.4, to: 4.8, blocks };
}

const isTrial = (event: TaskEvent, only?: readonly string[]): event is Required<TaskEvent> =>
  event.condition !== undefined && (!only || only.includes(event.condition));

/** A brief trial needs all its images. A block needs most of them. */
export function trialsOf(scan: Scan, { from, to, blocks }: Window, only?: readonly string[]) {
  const { images, tr, start } = scan.timing;
  const keptBefore = new Int32Array(images + 1);
  for (let image = 0; image < images; image++)
    keptBefore[image + 1] = keptBefore[image] + 1 - scan.confounds.censored[image];
  const lost: LostTrials = { censored: 0, outside: 0, empty: 0 };
  const trials: Trial[] = [];
  for (const event of scan.events) {
    if (!isTrial(event, only)) continue;
    // Among blocks, a brief event still has the images around its peak.
    const close = blocks ? Math.max(event.duration + to, from + to) : to;
    const low = Math.ceil((event.onset + from - TOLERANCE_S - start) / tr);
    const end = Math.floor((event.onset + close + TOLERANCE_S - start) / tr) + 1;
    const [first, last] = [low, end].map((image) => keptBefore[Math.max(0, Math.min(images, image))]);
    const isEnough = blocks ? 2 * (last - first) > end - low : last - first === end - low;
    if (end <= low) lost.empty++;
    else if (isEnough) trials.push({ ...event, first, count: last - first });
    else lost[low < 0 || end > images ? "outside" : "censored"]++;
  }
  return { trials, lost };
}

/**
 * The weights under which trials sum to the average of their conditions' means. The plain mean would let unequal
 * counts move the effect into the baseline.
 */
export function baselineWeights(conditions: readonly (string | number)[]): Float32Array {
  const counts = countsOf(conditions);
  // With one condition the baseline would be the response itself.
  return Float32Array.from(conditions, (each) => (counts.size > 1 ? 1 / counts.size / (counts.get(each) ?? 1) : 0));
}
