import { elementCount, type Layout } from "../formats/layout.js";
import type { MapWriter } from "../formats/map-file.js";
import { type Artefact, textArtefact } from "../formats/source.js";
import type { Study } from "./study.js";

/** A writer for maps that came from no file. */
export function writerFor(_layout: Layout): MapWriter {
  return (stem, values) => [textArtefact(`${stem}.tsv`, () => `value\n${values.join("\n")}\n`)];
}

/** Writes one value per feature in the study's own space and format, with `outside` at every other element. */
export function writeFeatures(
  { space, write }: Pick<Study, "space" | "write">,
  stem: string,
  values: ArrayLike<number>,
  outside = Number.NaN,
): Artefact[] {
  const type = values instanceof Int32Array && Number.isInteger(outside) ? Int32Array : Float32Array;
  const whole = new type(elementCount(space.layout));
  if (outside !== 0) whole.fill(outside);
  const { elements } = space;
  for (let feature = 0; feature < elements.length; feature++) whole[elements[feature]] = values[feature];
  return write(stem, whole);
}
