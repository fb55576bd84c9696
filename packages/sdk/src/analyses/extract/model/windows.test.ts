import { expect, test } from "vitest";
import type { Scan } from "../reading/open-scans.js";
import { baselineWeights, trialsOf, windowOf } from "./windows.js";

function scanOf(tr: number, duration: number, onsets: number[], censored: number[] = []) {
  const events = onsets.map((onset, row) => ({ row, onset, duration, condition: "a" }));
  const flags = Uint8Array.from({ length: 50 }, (_, image) => Number(censored.includes(image)));
  return { timing: { images: 50, tr, start: 0 }, events, confounds: { censored: flags } } as Scan;
}

function windowsIn(scan: Scan) {
  const { trials, lost } = trialsOf(scan, windowOf([scan]));
  return { spans: trials.map(({ first, count }) => [first, count]), lost };
}

test("a brief trial takes both ends of its window, and is lost to a censored image or the scan's end", () => {
  const { spans, lost } = windowsIn(scanOf(1.2, 1, [3.6, 12, 24, 55.2], [13]));
  expect(spans).toEqual([
    [5, 3],
    [21, 3],
  ]);
  expect(lost).toEqual({ censored: 1, outside: 1, empty: 0 });
});

test("a window can fall between two slow images", () => {
  expect(windowsIn(scanOf(3, 0, [0, 1])).lost.empty).toBe(1);
});

test("a block is averaged over its length, and outlives a few censored images", () => {
  const { spans, lost } = windowsIn(scanOf(2, 20, [0, 40], [5, 23, 24, 25, 26, 27]));
  expect(spans).toEqual([[3, 8]]);
  expect(lost.censored).toBe(1);
});

test("each condition has an equal part in the baseline, and a lone one has none", () => {
  expect([...baselineWeights(["a", "b", "b"])]).toEqual([0.5, 0.25, 0.25]);
  expect([...baselineWeights(["a", "a"])]).toEqual([0, 0]);
});
