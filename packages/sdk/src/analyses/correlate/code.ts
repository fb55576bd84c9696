import type { RunContext } from "../../context.js";
import { neededColumns } from "../../design/terms.js";
import type { Sources } from "../../registry/analysis.js";
import { pickSettings, type Settings } from "../../registry/options.js";
import { loadAlongside, loadOnSpace, loadStudy } from "../../study/load.js";
import { loadRegions } from "../../study/roi.js";
import { correlate } from "./correlate.js";
import { type correlateAnalysis, correlateOptions } from "./descriptor.js";
import { checkOptions, testsMean } from "./prepare.js";
import { readReliability } from "./reliability/saved.js";

export { present } from "./present/index.js";
export { fields } from "./result.js";

type Described = typeof correlateAnalysis;
type Given = Sources<Described["inputs"]>;
type Chosen = Settings<Described["options"]>;

export const reading = async (sources: Given, settings: Chosen) => ({
  needs: neededColumns({ ...settings, oneSample: testsMean(settings, Boolean(sources.paired?.length)) }),
});

export async function run(sources: Given, settings: Chosen, context: RunContext) {
  checkOptions(settings);
  const { needs } = await reading(sources, settings);
  const reliabilities = {
    scoreReliability: await readReliability("scoreReliability", sources.scoreReliability, settings.scoreReliability),
    brainReliability: await readReliability("brainReliability", sources.brainReliability),
  };
  const study = await loadStudy(sources, { ...settings, needs }, context);
  const regions = await loadRegions(sources, study.space, settings);
  const alongside = (maps: typeof sources.maps) =>
    maps?.length ? loadAlongside(study, maps, settings, context) : undefined;
  // Unlike the other sets of maps, this one may hold only some of the people.
  const second = { maps: sources.retest, table: sources.table, ids: sources.ids, mask: sources.mask };
  const unfiltered = { ...settings, fileColumn: undefined, entities: undefined };
  const extras = {
    ...reliabilities,
    retest: second.maps?.length
      ? await loadOnSpace(study.space, second, unfiltered, { ...context, cache: undefined })
      : undefined,
    ...regions,
    localiser: await alongside(sources.localiser),
    otherRuns: await alongside(sources.otherRuns),
  };
  return correlate(study, { ...pickSettings(correlateOptions, settings), ...extras }, context);
}
