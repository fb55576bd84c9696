import type { MatrixFigure } from "../presentation.js";
import { colourScale, type Rgb } from "./colour-scale.js";

/** Outliers beyond these shares would leave every other cell one colour. */
const ENDS = [0.01, 0.99];

/** Colours a matrix from its low values to its high ones. The diagonal has no colour. */
export function matrixShades({ values, labels }: MatrixFigure) {
  const side = labels.length;
  const sorted = values.filter((_, at) => at % side < Math.floor(at / side)).sort();
  const ends = ENDS.map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  const [low, high] = ends[0] < ends[1] ? ends : [sorted[0], sorted[sorted.length - 1]];
  const { colourOf } = colourScale({ values: Float32Array.of(1) });
  /** `shown` cells span the matrix; this is the one at (row, column), from 0 to 1. */
  const shareAt = (row: number, column: number, shown: number): number | undefined => {
    const i = Math.floor(((row + 0.5) * side) / shown);
    const j = Math.floor(((column + 0.5) * side) / shown);
    return i === j ? undefined : Math.max(0, Math.min(1, (values[i * side + j] - low) / (high - low || 1)));
  };
  return { low, high, shareAt, colourOf: (share: number): Rgb => colourOf(share) };
}
