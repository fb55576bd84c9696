import type { RunContext } from "../../context.js";
import { columnsNamed } from "../../formats/tables/columns.js";
import { readTable } from "../../formats/tables/read-table.js";
import type { Sources } from "../../registry/analysis.js";
import { pickSettings, type Settings } from "../../registry/options.js";
import { loadAtlas } from "../../study/atlas.js";
import { loadStudy } from "../../study/load.js";
import { resolveRoi } from "../../study/roi.js";
import { decode } from "./decode.js";
import { type decodeAnalysis, decodeOptions } from "./descriptor.js";
import { neededBy } from "./design/setup.js";

export { present } from "./present/index.js";
export { fields } from "./result.js";

type Given = Sources<(typeof decodeAnalysis)["inputs"]>;
type Chosen = Settings<(typeof decodeAnalysis)["options"]>;

/** The tables of `truer extract` have a row for each map, so participant_id does not tell their rows apart. */
async function idColumn({ table = [] }: Given, settings: Chosen): Promise<string | undefined> {
  if (settings.id !== undefined || table.length !== 1) return settings.id;
  return columnsNamed(await readTable(table[0], { ...settings, needed: [settings.target] }), "map_id")[0]?.name;
}

export async function run(sources: Given, settings: Chosen, context: RunContext) {
  const id = await idColumn(sources, settings);
  const study = await loadStudy(sources, { ...settings, id, needs: neededBy(settings) }, context);
  const atlas = await loadAtlas(sources, study.space, settings);
  const region = sources.roi?.length ? sources.roi : settings.roi;
  const roi = region === undefined ? undefined : await resolveRoi(region, study.space, atlas, settings);
  return decode(study, { ...pickSettings(decodeOptions, settings), atlas, roi }, context);
}
