// The views of a brain figure: slices for voxels, hemispheres for a surface, a matrix for edges, and bars for the rest.
import {
  type Background,
  type BrainFigure,
  colourScale,
  focusOf,
  matrixPicture,
  type Picture,
  pixelMmToFit,
  sliceOf,
  strongestFeatures,
  surfacePictures,
  type Volume,
  volumeOf,
} from "@truer/sdk/report";
import { clip, padEnd, padStart, sideBySide, spaces, widthOf } from "../../text/lines.js";
import { accent, faint } from "../../text/style.js";
import { inColour, pictureLines, scaleLine, valueText } from "../figures/picture.js";
import type { Hint, Key, Size } from "../screen.js";

export interface BrainView {
  hints: Hint[];
  lines(size: Size): string[];
  /** Turns to a feature, if this view can show it. */
  goTo(feature: number): boolean;
  /** Returns whether it used the key. */
  press?(key: Key): boolean;
}

const PLANES = ["sagittal", "coronal", "axial"] as const;
const GAP = 2;
const MOVES: Record<Key, [axis: number, direction: number]> = {
  left: [0, -1],
  right: [0, 1],
  down: [1, -1],
  up: [1, 1],
  "-": [2, -1],
  pagedown: [2, -1],
  "+": [2, 1],
  "=": [2, 1],
  pageup: [2, 1],
};
/** A key moves about this far, so that a 1 mm image is no slower to cross than a coarse one. */
const STEP_MM = 2;

function sliceView(volume: Volume): BrainView {
  const { figure, low, high, sizesMm, scale } = volume;
  let position = low.map((end, axis) => Math.round((end + high[axis]) / 2)) as typeof low;
  return {
    hints: [["←→↑↓+-", "move"]],
    goTo(feature) {
      const found = volume.positionOf(feature);
      position = found ?? position;
      return Boolean(found);
    },
    press(key) {
      if (!MOVES[key]) return false;
      const [axis, direction] = MOVES[key];
      const step = Math.max(1, Math.round(STEP_MM / sizesMm[axis]));
      position[axis] = Math.max(low[axis], Math.min(high[axis], position[axis] + direction * step));
      return true;
    },
    lines({ width, height }) {
      const pixelMm = pixelMmToFit(volume, PLANES, width - 2 * GAP, 2 * (height - 3));
      const slices = PLANES.map((plane) => sliceOf(volume, plane, position, pixelMm));
      const feature = volume.featureAt(...position);
      const verdict = figure.passed[feature] ? "passed correction" : "did not pass correction";
      const here = feature < 0 ? "not analysed" : `${figure.unit} = ${valueText(figure.values[feature])}, ${verdict}`;
      return [
        ...sideBySide(
          slices.map((slice) => pictureLines(slice, figure, scale, slice.cursor)),
          GAP,
        ),
        scaleLine(figure, scale, width),
        clip(`At the cursor: ${here}`, width),
      ];
    },
  };
}

/** Pictures that do not change with the cursor, so they are made once for each size. */
function pictureView(figure: BrainFigure, make: (size: Size) => Picture[][]): BrainView {
  const scale = colourScale(figure);
  let made: (Size & { rows: Picture[][] }) | undefined;
  let feature = 0;
  return {
    hints: [],
    goTo(next) {
      feature = next;
      return made?.rows.flat().some((picture) => picture.locate(next)) ?? true;
    },
    lines(size) {
      if (made?.width !== size.width || made.height !== size.height) made = { ...size, rows: make(size) };
      const drawn = made.rows.map((row) =>
        row.map((picture) => pictureLines(picture, figure, scale, picture.locate(feature))),
      );
      return [...drawn.flatMap((row) => sideBySide(row, GAP)), scaleLine(figure, scale, size.width)];
    },
  };
}

function surfaceRows(figure: BrainFigure, count: number, { width, height }: Size): Picture[][] {
  const sizeFor = (rows: number) => ({
    width: Math.floor((width + GAP) / Math.ceil(count / rows)) - GAP,
    height: 2 * Math.max(1, Math.floor((height - 1) / rows) - 1),
  });
  // A hemisphere is about half as long again as it is tall.
  const lengthIn = ({ width, height }: Size) => Math.min(width, 1.5 * height);
  if (lengthIn(sizeFor(1)) >= lengthIn(sizeFor(2))) return [surfacePictures(figure, sizeFor(1))];
  const pictures = surfacePictures(figure, sizeFor(2));
  return [pictures.slice(0, Math.ceil(count / 2)), pictures.slice(Math.ceil(count / 2))];
}

function barView(figure: BrainFigure): BrainView {
  const scale = colourScale(figure);
  let selected = -1;
  return {
    hints: [],
    goTo(feature) {
      selected = feature;
      return true;
    },
    lines({ width, height }) {
      const bars = strongestFeatures(figure, Math.max(1, height - 1));
      const labelWidth = Math.min(Math.floor(width / 2), Math.max(0, ...bars.map(({ label }) => widthOf(label))));
      const half = Math.min(30, Math.floor((width - labelWidth - 13) / 2));
      const rows = bars.map(({ feature, label, value, passed }) => {
        const bar = inColour(
          scale.colourOf(value * 0.6),
          (passed ? "▇" : "░").repeat(Math.round((Math.abs(value) / scale.high) * half)),
        );
        const plot = padStart(value < 0 ? bar : "", half) + faint("│") + padEnd(value < 0 ? "" : bar, half);
        return `${feature === selected ? accent("❯") : " "} ${padEnd(clip(label, labelWidth), labelWidth)} ${plot} ${padStart(valueText(value), 6)}`;
      });
      return [
        ...rows,
        spaces(2) + faint(clip(`${figure.unit}, strongest first. ▇ passed correction, ░ did not.`, width - 2)),
      ];
    },
  };
}

export function viewsOf(figure: BrainFigure, background?: Background): BrainView[] {
  const { layout, meshes = [] } = figure.space;
  const volume = volumeOf(figure, background);
  const surfaces = 2 * meshes.filter(Boolean).length;
  const matrix = ({ width, height }: Size) => [
    [matrixPicture(figure, Math.min(width, 2 * (height - 2)))].flatMap((each) => each ?? []),
  ];
  const views = [
    surfaces > 0 && pictureView(figure, (size) => surfaceRows(figure, surfaces, size)),
    volume && sliceView(volume),
    layout.kind === "edges" && pictureView(figure, matrix),
    layout.kind !== "volume" && barView(figure),
  ].filter((view) => !!view);
  for (const view of views) view.goTo(focusOf(figure));
  return views;
}
