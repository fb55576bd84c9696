import type { Tone } from "../presentation.js";

// Okabe and Ito's colours, which stay apart under the common colour blindnesses.
export const TONES: Record<Tone, string> = {
  honest: "#0072b2",
  biased: "#d55e00",
  noise: "#8a8a8a",
  neutral: "#333333",
};
export const TRUTH = "#009e73";
const SPARE = [TRUTH, "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933"];

export const MUTED = "#5f6368";
export const RULE = "#e4e4e4";
export const WHITE = "#ffffff";
/** Clear space around every figure. */
export const PAD = 4;
/** From the middle of a line of text down to its baseline, as a share of its size. */
export const MIDLINE = 0.35;

/** Each series' tone, or a spare colour when an earlier series already looks the same. */
export function coloursOf(series: { tone: Tone; dashed?: boolean }[]): string[] {
  const spent = [0, 0];
  return series.map(({ tone, dashed }, at) =>
    series.slice(0, at).some((other) => other.tone === tone && !other.dashed === !dashed)
      ? SPARE[spent[dashed ? 1 : 0]++ % SPARE.length]
      : TONES[tone],
  );
}
