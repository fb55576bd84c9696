import { clip, spaces } from "./lines.js";

export interface Scale {
  /** Where a value lies along the axis, from 0 to 1. */
  share(value: number): number;
  ticks: number[];
  /** Words in place of the ticks' numbers. */
  names?: string[];
}

/** A number as short as an axis needs it. */
export const tickLabel = (value: number): string =>
  String(Number(value.toPrecision(4)))
    .replace(/^(-?)0\./, "$1.")
    .replace("-", "−");

function range(values: number[]): [number, number] {
  const finite = values.filter(Number.isFinite);
  if (!finite.length) return [0, 1];
  const low = finite.reduce((a, b) => Math.min(a, b));
  const high = finite.reduce((a, b) => Math.max(a, b));
  const margin = low === high ? Math.abs(low) / 2 || 1 : 0;
  return [low - margin, high + margin];
}

/** An axis that holds every value, with about `tickCount` round ticks inside it. */
export function linearScale(values: number[], tickCount: number): Scale {
  const [low, high] = range(values);
  const rough = (high - low) / Math.max(2, tickCount);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power * 1.25 >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const ticks = Array.from(
    { length: Math.floor(high / step + 1e-9) - first + 1 },
    (_, index) => (first + index) * step,
  );
  return { share: (value) => (value - low) / (high - low), ticks };
}

export const groupScale = (names: string[]): Scale => ({
  share: (position) => (position + 0.5) / names.length,
  ticks: [...names.keys()],
  names,
});

export function logScale(values: number[]): Scale {
  const [low, high] = range(values.map(Math.log10));
  const ticks: number[] = [];
  for (let power = Math.floor(low); power <= high; power++) ticks.push(...[1, 2, 5].map((each) => each * 10 ** power));
  const share = (value: number) => (Math.log10(value) - low) / (high - low);
  return { share, ticks: ticks.filter((tick) => Math.abs(share(tick) - 0.5) <= 0.5 + 1e-9) };
}

/** The cell, of `cells` along the axis, that a value falls in. */
export const cellOf = (scale: Scale, value: number, cells: number): number =>
  Math.round(Math.min(1, Math.max(0, scale.share(value))) * (cells - 1));

/** A rule with ticks, and under it the labels that have room. */
export function axisLines(scale: Scale, width: number): [string, string] {
  const rule = Array<string>(width).fill("─");
  let labels = "";
  for (const tick of scale.ticks) {
    const cell = cellOf(scale, tick, width);
    const label = scale.names ? clip(scale.names[tick], Math.floor(width / scale.ticks.length) - 1) : tickLabel(tick);
    const start = Math.max(0, Math.min(width - label.length, cell - Math.floor(label.length / 2)));
    if (labels && start <= labels.length) continue;
    rule[cell] = "┬";
    labels += spaces(start - labels.length) + label;
  }
  return [rule.join(""), labels];
}
