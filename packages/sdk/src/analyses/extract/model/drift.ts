import type { Timing } from "../reading/timing.js";

const SECONDS_PER_ORDER = 150;

/** How many drift columns a run has, the constant included. */
export function driftCount({ images, tr }: Timing, highPass?: number): number {
  return highPass ? 1 + Math.floor((2 * images * tr) / highPass) : 2 + Math.floor((images * tr) / SECONDS_PER_ORDER);
}

/** Legendre polynomials, or the cosines whose period is at least `highPass` seconds. */
export function driftColumns(timing: Timing, highPass?: number): Float64Array[] {
  const { images } = timing;
  const columns = [new Float64Array(images).fill(1)];
  for (let order = 1; order < driftCount(timing, highPass); order++) {
    const [last, before] = [columns[order - 1], columns[Math.max(0, order - 2)]];
    const cosine = (image: number) => Math.cos((Math.PI * order * (image + 0.5)) / images);
    const legendre = (image: number) =>
      ((2 * order - 1) * ((2 * image) / (images - 1) - 1) * last[image] - (order - 1) * before[image]) / order;
    columns.push(last.map((_, image) => (highPass ? cosine(image) : legendre(image))));
  }
  return columns;
}
