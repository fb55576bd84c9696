import type { RunContext } from "../../context.js";
import type { Sources } from "../../registry/analysis.js";
import { pickSettings, type Settings } from "../../registry/options.js";
import { loadStudy } from "../../study/load.js";
import { loadRegions } from "../../study/roi.js";
import { decode } from "./decode.js";
import { type decodeAnalysis, decodeOptions } from "./descriptor.js";
import { idColumn } from "./design/id-column.js";
import { neededBy } from "./design/setup.js";

export { present } from "./present/index.js";
export { fields } from "./result.js";

type Given = Sources<(typeof decodeAnalysis)["inputs"]>;
type Chosen = Settings<(typeof decodeAnalysis)["options"]>;

export async function reading({ table = [] }: Given, settings: Chosen) {
  const needs = neededBy(settings);
  return { needs, id: await idColumn(table, settings, needs.slice(0, 1)) };
}

export async function run(sources: Given, settings: Chosen, context: RunContext) {
  const study = await loadStudy(sources, { ...settings, ...(await reading(sources, settings)) }, context);
  const regions = await loadRegions(sources, study.space, settings);
  return decode(study, { ...pickSettings(decodeOptions, settings), ...regions }, context);
}
