import type { BrainFigure } from "../presentation.js";
import { colourScale } from "./colour-scale.js";
import { blankPlate, outranks, type PaintOptions, type Picture, paint, peaksIn } from "./picture.js";

/** A connectome as a symmetric matrix, `side` pixels square. Undefined for other spaces. */
export function matrixPicture(figure: BrainFigure, side: number, options?: PaintOptions): Picture | undefined {
  const { layout, elements } = figure.space;
  if (layout.kind !== "edges") return undefined;
  const step = side / layout.nodes.length;
  const plate = blankPlate(side, side);
  const mark = (row: number, column: number, feature: number) => {
    const [top, left] = [Math.floor(row * step), Math.floor(column * step)];
    const bottom = Math.min(side, Math.max(top + 1, Math.floor((row + 1) * step)));
    const right = Math.min(side, Math.max(left + 1, Math.floor((column + 1) * step)));
    if (!outranks(figure, feature, plate.features[left + side * top])) return;
    for (let y = top; y < bottom; y++) plate.features.fill(feature, left + side * y, right + side * y);
  };
  elements.forEach((edge, feature) => {
    mark(layout.from[edge], layout.to[edge], feature);
    mark(layout.to[edge], layout.from[edge], feature);
  });
  plate.greys = plate.greys.map((_, at) => (plate.features[at] < 0 ? 215 : 255));
  const locate = (feature: number) => {
    const ends = [layout.from[elements[feature]], layout.to[elements[feature]]];
    return { x: (Math.min(...ends) + 0.5) * step, y: (Math.max(...ends) + 0.5) * step };
  };
  return { ...paint(figure, colourScale(figure), plate, options), title: "", peaks: peaksIn(figure, locate), locate };
}
