import type { RunContext } from "../../context.js";
import { neededColumns } from "../../design/terms.js";
import type { Sources } from "../../registry/analysis.js";
import { pickSettings, type Settings } from "../../registry/options.js";
import { loadAtlas } from "../../study/atlas.js";
import { loadAlongside, loadStudy } from "../../study/load.js";
import { resolveRoi } from "../../study/roi.js";
import { correlate } from "./correlate.js";
import { type correlateAnalysis, correlateOptions } from "./descriptor.js";
import { checkOptions, testsMean } from "./prepare.js";

export { present } from "./present/index.js";
export { fields } from "./result.js";

type Described = typeof correlateAnalysis;

export async function run(
  sources: Sources<Described["inputs"]>,
  settings: Settings<Described["options"]>,
  context: RunContext,
) {
  checkOptions(settings);
  const needs = neededColumns({ ...settings, oneSample: testsMean(settings, Boolean(sources.paired?.length)) });
  const study = await loadStudy(sources, { ...settings, needs }, context);
  const atlas = await loadAtlas(sources, study.space, settings);
  const region = sources.roi?.length ? sources.roi : settings.roi;
  const alongside = (maps: typeof sources.maps) =>
    maps?.length ? loadAlongside(study, maps, settings, context) : undefined;
  const extras = {
    atlas,
    roi: region === undefined ? undefined : await resolveRoi(region, study.space, atlas, settings),
    localiser: await alongside(sources.localiser),
    otherRuns: await alongside(sources.otherRuns),
  };
  return correlate(study, { ...pickSettings(correlateOptions, settings), ...extras }, context);
}
