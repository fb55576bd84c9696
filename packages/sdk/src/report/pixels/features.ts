// Views that need no geometry, and so suit any space.
import { placeOf } from "../../study/place.js";
import { placeName } from "../../study/place-name.js";
import type { BrainFigure } from "../presentation.js";
import { colourOver, colourScale, type Rgb } from "./colour-scale.js";
import { outranks } from "./picture.js";

export interface RankedFeature {
  feature: number;
  label: string;
  value: number;
  passed: boolean;
  /** Already faded, for a white page. */
  colour: Rgb;
  /** The cluster whose peak it is. */
  id?: number;
}

/** What passed, and then the strongest of the rest. */
export function strongestFeatures(figure: BrainFigure, count: number): RankedFeature[] {
  const best: number[] = [];
  for (let feature = 0; feature < figure.values.length; feature++) {
    if (!Number.isFinite(figure.values[feature])) continue;
    let at = best.length;
    while (at > 0 && outranks(figure, feature, best[at - 1])) at--;
    if (at < count) best.splice(at, 0, feature);
    if (best.length > count) best.pop();
  }
  const scale = colourScale(figure);
  return best.map((feature) => {
    const [value, passed] = [figure.values[feature], !!figure.passed[feature]];
    return {
      feature,
      label: placeName(placeOf(figure.space, feature)),
      value,
      passed,
      colour: colourOver(scale, value, passed),
      id: figure.peaks.find((peak) => peak.feature === feature)?.id,
    };
  });
}

/** Cuts the features, in file order, into runs, and gives each run's leading positive and negative feature, or −1. */
export function profileOf(figure: BrainFigure, runs: number, first = 0, end = figure.values.length) {
  const count = Math.min(runs, end - first);
  const profile = Array.from({ length: count }, () => ({ positive: -1, negative: -1 }));
  for (let feature = first; feature < end; feature++) {
    if (!Number.isFinite(figure.values[feature])) continue;
    const run = profile[Math.floor(((feature - first) * count) / (end - first))];
    const side = figure.values[feature] < 0 ? "negative" : "positive";
    if (outranks(figure, feature, run[side])) run[side] = feature;
  }
  return profile;
}
