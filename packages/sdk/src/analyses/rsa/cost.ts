import { combine, type Demand } from "../../cost/demand.js";
import { sphereSize } from "../../cost/spheres.js";
import { mapsDemand, studyDemand } from "../../cost/study.js";
import { surveyAnyFiles, surveyMaps } from "../../cost/survey.js";
import { tablesDemand } from "../../cost/tables.js";
import { ignoreInputError } from "../../errors.js";
import type { Sources } from "../../registry/analysis.js";
import type { Settings } from "../../registry/options.js";
import { entitiesOf } from "../../study/people/entities.js";
import type { rsaAnalysis } from "./descriptor.js";
import { designOf } from "./patterns/design.js";
import { readRows } from "./read/table.js";

type Files = Sources<(typeof rsaAnalysis)["inputs"]>;
type All = Settings<(typeof rsaAnalysis)["options"]>;

/** Taken when no table tells how the patterns divide into conditions and people. */
const USUAL_CONDITIONS = 100;
const HELD_PER_FEATURE = 150;

const modelCount = (sources: Files, { model = [], modelColumns = [] }: All) =>
  Math.max(1, (sources.model?.length ?? 0) + model.length + modelColumns.length);

/** Permuting and resampling the conditions. */
function comparing(people: number, pairs: number, models: number, settings: All): Demand {
  const { permutations = 9999, method, interval, bootstraps } = settings;
  const perPair = method === "kendall" ? 1000 : 15;
  const resamples = interval === "bootstrap" ? bootstraps : Math.sqrt(2 * pairs);
  return {
    work: pairs * (permutations * (50 + models * perPair) + resamples * (people + 1) * models * 10 * perPair),
    held: 32 * pairs * (people + models),
    perThread: 16 * pairs * (people + models),
  };
}

/** The table's design, where it alone gives one. People are often named only in the files' paths. */
async function divisionOf({ table = [], maps = [] }: Files, settings: All, patterns: number) {
  const design = await (table.length ? readRows(table, settings) : undefined)
    ?.then((rows) => designOf(rows, settings, false, []))
    .catch(ignoreInputError);
  const named = new Set(maps.map(({ name }) => entitiesOf(name).get("sub"))).size;
  const people = Math.max(1, named, design?.people.length ?? 0);
  const guessed = Math.min(Math.ceil(patterns / people), USUAL_CONDITIONS);
  return { people, conditions: settings.conditions?.length ?? design?.conditions.conditions ?? guessed };
}

export async function demandOf(sources: Files, settings: All): Promise<Demand> {
  const models = modelCount(sources, settings);
  const tables = tablesDemand(sources.model, sources.stimuli);
  if (settings.n) return { work: 1e7 * settings.n ** 2 };
  if (sources.rdm?.length) {
    const rdms = await surveyAnyFiles(sources.rdm, settings);
    // A lone square of text is surveyed as a table with a row for each condition.
    const isSquare = sources.rdm.length < 3 && Math.abs(rdms.count - rdms.features / sources.rdm.length) < 3;
    const [people, pairs] = isSquare ? [sources.rdm.length, rdms.count ** 2 / 2] : [rdms.count, rdms.features];
    const reading = { people, input: rdms.input, held: rdms.held, serialWork: rdms.work };
    return combine(reading, tables, comparing(people, pairs, models, settings));
  }
  const study = await studyDemand(sources, settings);
  const { people: patterns, features, survey } = study;
  const { people, conditions } = await divisionOf(sources, settings, patterns);
  const pairs = conditions ** 2 / 2;
  const residuals = sources.residuals?.length && (await surveyMaps({ ...sources, maps: sources.residuals }, settings));
  const { searchlight, permutations = people > 1 ? 5000 : 999 } = settings;
  const perSphere = searchlight ? (sphereSize(survey, searchlight) + 60 * models) * pairs * people : 0;
  const laidOut = conditions + (patterns + (residuals ? residuals.count : 0)) / people;
  // A group keeps each person's fits, to the models and to shuffled ones. One person's shuffles are held all at once.
  const [fits, panel] = [16 * features * people * models, people > 1 ? 0 : 2 * permutations * models * pairs];
  return combine(
    study,
    tables,
    residuals ? mapsDemand(residuals, settings) : undefined,
    searchlight
      ? { work: features * (perSphere + permutations * models * (people > 1 ? people : pairs)) }
      : comparing(people, pairs, models, settings),
    {
      serialWork: 200 * patterns * features,
      work: 3 * features * patterns * conditions,
      // One person's patterns at a time are laid out again, feature by feature and with padding.
      held: features * (HELD_PER_FEATURE + 6 * laidOut) + (searchlight ? fits + 2 * panel : 0),
      // A region's features are in the kernel together, and without an atlas the region may be the whole map.
      perThread: searchlight ? panel : (4 * features * laidOut) / (sources.atlas?.length ? 10 : 1),
    },
  );
}
