import { combine, type Demand } from "../../cost/demand.js";
import { studyDemand } from "../../cost/study.js";
import { surveyAnyFiles } from "../../cost/survey.js";
import { tablesDemand } from "../../cost/tables.js";
import { formatOf } from "../../formats/names.js";
import type { Sources } from "../../registry/analysis.js";
import type { inspectInputs } from "./descriptor.js";
import type { InspectSettings } from "./result.js";

const HELD_PER_FEATURE = 60;

export async function demandOf(sources: Sources<typeof inspectInputs>, settings: InspectSettings): Promise<Demand> {
  const { file = [], table = [] } = sources;
  const maps = [...file, ...(sources.maps ?? [])];
  if (table.length && (maps.length || settings.fileColumn)) {
    const study = await studyDemand({ ...sources, maps }, settings);
    return combine(study, { held: HELD_PER_FEATURE * study.survey.elements });
  }
  if (!maps.length || formatOf(maps[0].name) === "table") return tablesDemand(maps, table);
  const { input, held, work } = await surveyAnyFiles(maps, settings);
  return { input, held, serialWork: 3 * work };
}
