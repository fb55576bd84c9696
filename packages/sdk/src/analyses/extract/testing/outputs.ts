import { openMaps } from "../../../formats/open-maps.js";
import { type Artefact, sourceOf } from "../../../formats/source.js";
import type { Files } from "./scans.js";

export async function filesOf(artefacts: readonly Artefact[]): Promise<Files> {
  const files: Files = new Map();
  for (const artefact of artefacts) files.set(artefact.name, await artefact.bytes());
  return files;
}

/** The first map whose name fits. */
export async function mapIn(artefacts: readonly Artefact[], pattern: RegExp): Promise<Float32Array> {
  const artefact = artefacts.find(({ name }) => pattern.test(name));
  if (!artefact) throw new Error(`No artefact fits ${pattern}.`);
  let values = new Float32Array(0);
  for await (const map of (await openMaps(sourceOf(artefact.name, await artefact.bytes()))).maps()) {
    values = new Float32Array(map);
  }
  return values;
}
