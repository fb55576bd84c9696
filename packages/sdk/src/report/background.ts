import { InputError } from "../errors.js";
import type { MapOptions } from "../formats/map-file.js";
import { openMaps } from "../formats/open-maps.js";
import type { Source } from "../formats/source.js";
import { type Background, backgroundOf } from "./pixels/backdrop.js";

export async function readBackground(source: Source, options?: MapOptions): Promise<Background> {
  const file = await openMaps(source, options);
  const { layout, count } = file;
  let background: Background | undefined;
  if (layout.kind === "volume" && count === 1) {
    for await (const values of file.maps()) background = backgroundOf(source.name, layout.grid, values);
  }
  if (background) return background;
  throw new InputError("bad-background", {
    culprit: source.name,
    problem: `${source.name} ${layout.kind === "volume" ? `holds ${count} volumes` : "is not a volume"}, so it cannot be the background.`,
    fix: "Give --background one anatomical image, such as a T1 template, or leave it out.",
  });
}
