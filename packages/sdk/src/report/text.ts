import type { Place } from "../study/study.js";

/** One line with no control characters, terminal escapes, direction overrides or anything XML forbids. */
export const plainText = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, " ");

/** For HTML and SVG, in text and in quoted attributes. */
export const escapeMarkup = (text: string): string =>
  plainText(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** A side appears only in millimetres or a structure's name, and those only when the files record it. */
export function placeName({ mm, voxel, structure, vertex, name, index }: Place): string {
  if (vertex !== undefined) return `${structure && structure !== "unknown" ? `${structure} ` : ""}vertex ${vertex}`;
  if (mm) return `(${mm.map(Math.round).join(", ").replaceAll("-", "−")}) mm`;
  if (voxel) return `voxel [${voxel.join(", ")}]`;
  return name ?? `index ${index}`;
}
