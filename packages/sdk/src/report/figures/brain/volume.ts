import type { Drawing } from "../../drawing/drawing.js";
import { focusOf } from "../../pixels/picture.js";
import { extentMm, glassOf, type Plane, pixelMmToFit, sliceOf } from "../../pixels/slices.js";
import type { Volume } from "../../pixels/volume.js";
import { PAD } from "../theme.js";
import { addHeading, addPictureRow, numberedPeaks } from "./panels.js";

const PLANES: Plane[] = ["sagittal", "coronal", "axial"];
/** Points to a pixel: 150 dpi, finer than any voxel, and exactly two pixels of the PNG. */
const ZOOM = 72 / 150;
const ROW_HEIGHT = 128;
const AXIAL_SLICES = 6;
const OUTLINE = { outline: 1 };

const threeViewsMm = (drawing: Drawing, volume: Volume) =>
  pixelMmToFit(volume, PLANES, (drawing.width - 2 * PAD - 24) / ZOOM, ROW_HEIGHT / ZOOM);

export function addGlassBrain(drawing: Drawing, volume: Volume, heading: string): void {
  const views = PLANES.map((plane) => glassOf(volume, plane, threeViewsMm(drawing, volume), OUTLINE));
  addHeading(drawing, heading);
  addPictureRow(drawing, volume.figure, views, ZOOM);
}

/** The levels of the first peaks, and then whichever levels lie furthest from those already taken. */
function axialLevels({ figure, low, high, positionOf }: Volume): number[] {
  const peaks = numberedPeaks(figure)
    .slice(1)
    .flatMap(({ feature }) => positionOf(feature)?.[2] ?? []);
  const levels = [...new Set(peaks)].slice(0, AXIAL_SLICES);
  const span = high[2] - low[2];
  const even = Array.from({ length: AXIAL_SLICES }, (_, at) => Math.round(low[2] + span * (0.15 + 0.14 * at)));
  const gapTo = (level: number) => Math.min(...levels.map((taken) => Math.abs(taken - level)), span + 1);
  while (levels.length < AXIAL_SLICES) {
    const furthest = even.reduce((best, level) => (gapTo(level) > gapTo(best) ? level : best));
    if (!gapTo(furthest)) break;
    levels.push(furthest);
  }
  return levels.sort((a, b) => a - b);
}

export function addSlices(drawing: Drawing, volume: Volume): void {
  const { figure } = volume;
  const position = volume.positionOf(focusOf(figure)) ?? volume.low;
  const views = PLANES.map((plane) => sliceOf(volume, plane, position, threeViewsMm(drawing, volume), OUTLINE));
  addHeading(drawing, `Slices through the peak${figure.peaks.length ? ` of cluster ${figure.peaks[0].id}` : ""}`);
  addPictureRow(drawing, figure, views, ZOOM);
  if (volume.low[2] === volume.high[2]) return;

  const [across, up] = extentMm(volume, "axial");
  const pixelMm = ZOOM * Math.max(across / ((drawing.width - 2 * PAD) / AXIAL_SLICES - 6), up / 110);
  const slices = axialLevels(volume).map((z) =>
    sliceOf(volume, "axial", [position[0], position[1], z], pixelMm, OUTLINE),
  );
  addHeading(drawing, "Axial slices");
  addPictureRow(drawing, figure, slices, ZOOM, AXIAL_SLICES);
}
