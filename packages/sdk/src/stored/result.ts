import { type Artefact, type Source, textArtefact } from "../formats/source.js";
import type { Analysis } from "../registry/analysis.js";
import { type Envelope, type Outcome, RESULT_FORMAT, resultSchema } from "../registry/result.js";
import type { Presentation } from "../report/presentation.js";
import type { MapSet } from "../study/study.js";
import { conform, damaged, jsonText, readDocument, storedNames } from "./document.js";
import { decodeMaps, encodeMaps } from "./maps.js";

export interface Reopened {
  analysis: Analysis;
  result: Envelope<object>;
  maps?: MapSet;
  presentation: Presentation;
}

/** The part of a result that is the same whenever, and by whichever version, it is made again. */
export const lastingText = ({ timing: _, version: __, ...lasting }: Envelope<object>): string =>
  JSON.stringify(lasting);

/** The files that `reopen` reads. */
export function storedArtefacts({ result, maps }: Pick<Outcome, "result" | "maps">): Artefact[] {
  const resultFile = textArtefact(storedNames.result, () => jsonText(result));
  return maps ? [resultFile, { name: storedNames.maps, bytes: () => encodeMaps(maps) }] : [resultFile];
}

/** Opens a stored result.json. Without its maps, the presentation has no brain figures. */
export async function reopen(resultFile: Source, mapsFile?: Source): Promise<Reopened> {
  const { document, analysis } = await readDocument(resultFile, RESULT_FORMAT);
  const code = await analysis.load();
  const result = conform(resultFile.name, document, resultSchema(code.fields)) as Envelope<object>;
  const maps = mapsFile && (await decodeMaps(mapsFile));
  try {
    return { analysis, result, maps, presentation: code.present(result, maps) };
  } catch {
    throw damaged(resultFile.name, "its parts do not fit together");
  }
}
