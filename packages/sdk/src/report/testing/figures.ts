import { elementCount, type Grid, type Layout, type Mesh } from "../../formats/layout.js";
import type { Space } from "../../study/study.js";
import type { BrainFigure, Figure, Presentation } from "../presentation.js";

export const gridOf = (shape, affine, oriented = true): Grid => ({
  shape,
  affine: [...affine, [0, 0, 0, 1]],
  oriented,
});

export const wholeSpace = (layout: Layout, meshes?): Space => ({
  layout,
  meshes,
  elements: Int32Array.from({ length: elementCount(layout) }, (_, i) => i),
});

/** Values beyond `threshold` pass, and the strongest positive and negative ones that do are the peaks. */
export function brainFigure(space: Space, valueAt: (element: number) => number, threshold = 0.5): Figure & BrainFigure {
  const values = Float32Array.from(space.elements, valueAt);
  const passed = values.map((value) => Number(Math.abs(value) > threshold));
  const ends = [1, -1].map((sign) =>
    values.reduce((best, value, i) => (sign * value > sign * values[best] ? i : best), 0),
  );
  const peaks = ends.filter((feature) => passed[feature]).map((feature, at) => ({ id: at + 1, feature }));
  return { kind: "brain", id: "map", caption: "A map.", space, values, passed, peaks, unit: "r" };
}

/** A rippled ellipsoid, long from back to front, on one side of the midline. */
export function hemisphere(side: 1 | -1, rings = 24): Mesh {
  const [coordinates, triangles]: number[][] = [[], []];
  for (let i = 0; i <= rings; i++) {
    for (let j = 0; j < 2 * rings; j++) {
      const [down, round] = [(Math.PI * i) / rings, (Math.PI * j) / rings];
      const ripple = 1 + 0.04 * Math.sin(9 * down) * Math.cos(7 * round);
      const across = ripple * Math.sin(down);
      coordinates.push(
        side * 35 + 30 * across * Math.cos(round),
        80 * across * Math.sin(round),
        52 * ripple * Math.cos(down),
      );
      const [here, next] = [i * 2 * rings + j, i * 2 * rings + ((j + 1) % (2 * rings))];
      if (i < rings) triangles.push(here, here + 2 * rings, next, next, here + 2 * rings, next + 2 * rings);
    }
  }
  return { coordinates: Float32Array.from(coordinates), triangles: Int32Array.from(triangles) };
}

const blob = (at: ArrayLike<number>, centre: number[], width: number) =>
  Math.exp(-centre.reduce((sum, mm, axis) => sum + (at[axis] - mm) ** 2, 0) / width ** 2);

/** A positive blob on the left's outer front, and a negative one on the right's inner back. */
export function surfaceFigure(withMesh: boolean, rings?: number) {
  const meshes = [hemisphere(-1, rings), hemisphere(1, rings)];
  const vertexCount = meshes[0].coordinates.length / 3;
  const vertices = Int32Array.from({ length: vertexCount }, (_, i) => i);
  const layout: Layout = {
    kind: "surface",
    parts: ["left", "right"].map((structure) => ({ structure, vertexCount, vertices })),
  };
  return brainFigure(wholeSpace(layout, withMesh ? meshes : undefined), (element) => {
    const at = meshes[Math.floor(element / vertexCount)].coordinates.subarray(3 * (element % vertexCount));
    return (
      0.8 * blob(at, [-60, 40, 10], 22) -
      0.7 * blob(at, [10, -40, 0], 18) +
      0.15 * Math.sin(at[1] / 9) * Math.cos(at[2] / 7)
    );
  });
}

export function connectomeFigure(nodes: string[]) {
  const pairs = nodes.flatMap((_, from) => Array.from({ length: from }, (_, to) => [from, to]));
  const [from, to] = [0, 1].map((end) => Int32Array.from(pairs, (pair) => pair[end]));
  return brainFigure(
    wholeSpace({ kind: "edges", nodes, from, to }),
    (edge) => 0.6 * Math.sin(edge) ** 9 * Math.cos(edge / 40),
  );
}

/** One of each kind of figure and block, with `word` in every place that a user's text can reach. */
export function presentationWith(word: string): Presentation {
  const names = Array.from({ length: 30 }, (_, i) => `${word}${i}`);
  const marks = [0.5, 0.52].map((value) => ({ value, label: word }));
  const xs = names.map((_, i) => i / 30);
  const points = xs.map((x) => ({ x: x + 0.05, y: x * x, ci: [x * x - 0.1, x * x + 0.1] as [number, number] }));
  const panel = {
    title: word,
    xAxis: word,
    yAxis: word,
    x: xs,
    y: xs.map((x) => x + Math.sin(99 * x) / 4),
    tone: "honest",
  } as const;
  const counts = xs.slice(1).map((x) => Math.round(400 * x * (1 - x)));
  const grid = gridOf(
    [12, 14, 10],
    [
      [4, 0, 0, -22],
      [0, 4, 0, -26],
      [0, 0, 4, -18],
    ],
  );
  const figures = {
    intervals: {
      kind: "intervals",
      axis: word,
      marks,
      rows: [{ label: word, note: word, value: 0.3, ci: [-0.1, 0.6], truth: 0.2, tone: "honest" }],
    },
    scatter: { kind: "scatter", panels: [panel, { ...panel, groups: [word, word], x: xs.map((_, i) => i % 2) }] },
    histogram: {
      kind: "histogram",
      axis: word,
      edges: xs,
      marks,
      series: [counts, counts.map((_, i) => 2 * i)].map((counts) => ({ label: word, counts, tone: "noise" })),
    },
    curves: {
      kind: "curves",
      xAxis: word,
      yAxis: word,
      logX: true,
      marks,
      series: [
        { label: word, tone: "honest", points },
        { label: word, tone: "biased", dashed: true, points: points.map(({ x }) => ({ x, y: x })) },
      ],
    },
    volume: brainFigure(
      wholeSpace({ kind: "volume", grid }),
      (voxel) => 0.7 * Math.sin(voxel / 50) * Math.sin(voxel / 2),
    ),
    surface: surfaceFigure(true),
    bare: surfaceFigure(false),
    edges: connectomeFigure(names),
    named: brainFigure(wholeSpace({ kind: "list", count: 30, names }), (i) => 0.6 * Math.sin(i)),
  };
  const blocks = Object.entries(figures).map(
    ([id, figure]) => ({ ...figure, id, caption: word, unit: word }) as Figure,
  );
  const table = {
    kind: "table",
    id: "table",
    caption: word,
    columns: [{ label: word }, { label: word, numeric: true }],
    rows: [[word, word]],
  } as const;
  return {
    title: word,
    headline: [word],
    sections: [{ title: word, blocks: [{ kind: "text", text: word }, table as never, ...blocks] }],
    methods: [word, `We tested ${word}.`],
    references: [word],
  };
}

export const envelopeWith = (word: string) => ({
  analysis: "correlate",
  formatVersion: 1,
  version: "0.1.0",
  settings: { score: [word], seed: 0 },
  warnings: [{ code: "example", message: word }],
  timing: { readS: 0, computeS: 0, paths: { table: [`/home/private/${word.replaceAll("/", "")}.csv`] } },
});
