import type { Xy } from "./drawing/drawing.js";

/** The two ends of the least-squares line, cut to the range of both variables. */
export function fittedLine(points: Xy[], yLow: number, yHigh: number): Xy[] {
  const sum = (term: (point: Xy) => number) => points.reduce((total, point) => total + term(point), 0);
  const [meanX, meanY] = [sum(([x]) => x) / points.length, sum(([, y]) => y) / points.length];
  const slope = sum(([x, y]) => (x - meanX) * (y - meanY)) / sum(([x]) => (x - meanX) ** 2);
  const xs = Float64Array.from(points, ([x]) => x).sort();
  return [xs[0], xs[xs.length - 1]].map((x) => {
    const y = Math.max(yLow, Math.min(yHigh, meanY + slope * (x - meanX)));
    return [slope === 0 ? x : meanX + (y - meanY) / slope, y];
  });
}
