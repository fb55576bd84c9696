import fc from "fast-check";
import { expect, test } from "vitest";
import { ANCHOR_SHARE, type Drawing, PHONE_WIDTH } from "../drawing/drawing.js";
import { textWidth } from "../drawing/metrics.js";
import type { Figure } from "../presentation.js";
import { presentationWith } from "../testing/figures.js";
import { drawFigure, reflows } from "./index.js";
import { linearAxis, logAxis } from "./scales.js";

/** Every label that leaves the page or touches another. */
function faultsOf({ shapes, width, height }: Drawing): string[] {
  const boxes = shapes.flatMap((shape) => {
    if (shape.kind !== "text") return [];
    const { text, x, y, size, anchor, turned } = shape;
    const length = textWidth(text, shape);
    const [before, up, down] = [ANCHOR_SHARE[anchor] * length, 0.72 * size, 0.2 * size];
    const [left, right, top, bottom] = turned
      ? [x - up, x + down, y + before - length, y + before]
      : [x - before, x - before + length, y - up, y + down];
    return { text, left, right, top, bottom };
  });
  return boxes.flatMap((a, at) => [
    ...(a.left < 0 || a.top < 0 || a.right > width || a.bottom > height ? [`${a.text} is clipped`] : []),
    ...boxes
      .slice(0, at)
      .filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
      .map((b) => `${a.text} touches ${b.text}`),
  ]);
}

function expectClean(figure: Figure): void {
  expect(faultsOf(drawFigure(figure).drawing), figure.id).toEqual([]);
  if (!reflows(figure)) return;
  const { drawing } = drawFigure(figure, undefined, PHONE_WIDTH);
  expect(drawing.width).toBeLessThanOrEqual(PHONE_WIDTH);
  expect(faultsOf(drawing), `${figure.id} on a phone`).toEqual([]);
}

const figuresWith = (word: string) => presentationWith(word).sections[0].blocks.slice(2) as Figure[];

test.each(["x", "reappraisal success", "W".repeat(300), "a rather long name ".repeat(20), "反応時間".repeat(9)])(
  "no label collides or is clipped (%#)",
  (word) => {
    for (const figure of figuresWith(word)) expectClean(figure);
  },
);

test("nor does one of a matrix or a map of conditions", () => {
  const labels = Array.from({ length: 40 }, (_, at) => `a rather long name for condition ${at}`);
  const common = { id: "conditions", caption: "", labels };
  expectClean({ ...common, kind: "matrix", unit: "Distance", values: new Float32Array(1600).map((_, at) => at % 7) });
  const [x, y] = [Math.sin, Math.cos].map((wave) => labels.map((_, at) => at * wave(at)));
  expectClean({ ...common, kind: "map", xAxis: "First", yAxis: "Second", x, y });
});

test("the same holds for values of any size", () => {
  const value = fc
    .tuple(fc.integer({ min: -999, max: 999 }), fc.integer({ min: -12, max: 12 }))
    .map(([m, e]) => m * 10 ** e);
  const [intervals, scatter, , curves] = figuresWith("score");
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 5 }), (values) => {
      const marks = values.slice(0, 3).map((value) => ({ value, label: "Reliability ceiling" }));
      for (const figure of [
        {
          ...intervals,
          marks,
          rows: values.map((value) => ({ label: "Row", tone: "honest", value, ci: [value - 1, value + 1] })),
        },
        { ...scatter, panels: scatter.panels.map((panel) => ({ ...panel, x: values, y: values.toReversed() })) },
        { ...curves, marks, series: [{ label: "Line", tone: "honest", points: values.map((x) => ({ x, y: -x })) }] },
      ]) {
        expectClean(figure);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("figures with nothing, or nothing finite, in them still draw", () => {
  const [intervals, scatter, histogram, curves, ...brains] = figuresWith("score");
  for (const figure of [
    { ...intervals, rows: [{ label: "Row", tone: "honest", value: Number.NaN, ci: [0, Number.POSITIVE_INFINITY] }] },
    { ...scatter, panels: [{ ...scatter.panels[0], x: [], y: [] }] },
    { ...histogram, edges: [], series: [] },
    { ...curves, series: [], marks: [] },
    ...brains.map((brain) => ({
      ...brain,
      peaks: [],
      values: brain.values.fill(Number.NaN),
      passed: brain.passed.fill(0),
    })),
  ]) {
    const { drawing } = drawFigure(figure);
    expect(drawing.height, figure.id).toBeGreaterThan(30);
    expect(faultsOf(drawing), figure.id).toEqual([]);
  }
});

test("axes tick at round numbers", () => {
  const labels = ({ ticks }) => ticks.map(({ label }) => label).join(" ");
  expect(labels(linearAxis([-0.39, 0.77], 5))).toBe("−0.4 −0.2 0 0.2 0.4 0.6 0.8");
  expect(labels(linearAxis([0, 5200], 3))).toBe("0 2,000 4,000 6,000");
  expect(labels(logAxis([20, 1000]))).toBe("20 50 100 200 500 1,000");
});

test("a scatter plot does not keep the order of its people", () => {
  const shapesOf = (x: number[], y: number[]) => {
    const panel = { title: "", xAxis: "", yAxis: "", x, y, tone: "honest", groups: ["a", "b"] } as const;
    return drawFigure({ kind: "scatter", id: "s", caption: "", panels: [panel] }).drawing.shapes;
  };
  expect(shapesOf([1, 0, 1, 0], [4, 2, 3, 1])).toEqual(shapesOf([0, 0, 1, 1], [1, 2, 3, 4]));
});
