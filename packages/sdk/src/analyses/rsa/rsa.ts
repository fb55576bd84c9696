import type { RunContext } from "../../context.js";
import { apart } from "../../engine/keeping.js";
import { withKernel } from "../../engine/local.js";
import { threadCount } from "../../engine/stage.js";
import type { Warning } from "../../errors.js";
import { badOption, type Options, resolveOptions } from "../../registry/options.js";
import { type Outcome, startResult } from "../../registry/result.js";
import type { Atlas } from "../../study/atlas.js";
import { parcelsOf } from "../../study/atlas.js";
import type { Roi } from "../../study/roi.js";
import { firstIntegers } from "../../study/rows.js";
import type { Study } from "../../study/study.js";
import { countOf } from "../../wording.js";
import type { Conditions } from "./align.js";
import { conditionColumn, modelFromColumns } from "./columns.js";
import { compareRegions, type Region } from "./compare/compare.js";
import { hasFloor } from "./compare/tests.js";
import { rsaOptions } from "./descriptor.js";
import { scale } from "./dimension/mds.js";
import { type Model, type ModelInput, modelsOf } from "./models.js";
import { fileStems, matrixArtefact, matrixMaps, type Outputs, peopleArtefact, regionMaps } from "./outputs.js";
import { arrange, createRoom, type Residuals, residualsAmong } from "./patterns/arrange.js";
import { constantPatterns } from "./patterns/constant.js";
import { copiedRuns } from "./patterns/copies.js";
import { designOf } from "./patterns/design.js";
import { meanPairs, type Rdm } from "./rdm.js";
import { fromMatrices, fromPatterns, varyingRegions } from "./regions.js";
import type { Given, RsaResult, RsaSettings } from "./result.js";
import { defaultDraws, searchlight } from "./searchlight/searchlight.js";

interface Extras {
  /** A name stands for columns of the study's table. */
  models?: readonly (ModelInput | string)[];
  atlas?: Atlas;
  roi?: Roi;
  /** A person's first-level residuals on the study's features, in one group for each run. */
  residuals?: (id: string) => Residuals | Promise<Residuals>;
}

export type RsaOptions = Options<typeof rsaOptions> & Extras;

interface Analysed extends Outputs {
  ids: string[];
  labels: string[];
  settings: RsaSettings;
}

const MANTEL_DRAWS = 9999;

const labelsOf = ({ labels, conditions }: Conditions): string[] =>
  Array.from({ length: conditions }, (_, at) => labels?.[at] ?? String(at + 1));

interface Regional {
  regions: Region[];
  ids: string[];
  labels: string[];
  models: Model[];
  study?: Study;
}

async function byRegion(
  { regions: all, ids, labels, models, study }: Regional,
  settings: RsaSettings,
  warnings: Warning[],
  context: RunContext,
): Promise<Outputs> {
  const regions = await varyingRegions(all, ids, settings, warnings);
  if (hasFloor(settings)) {
    const message =
      "A cosine rewards the level that noise adds to every distance. It suits crossnobis, whose zero means no difference.";
    warnings.push({ code: "cosine-without-zero", message });
  }
  const compared = await apart("compare", context, (own) => compareRegions(regions, models, settings, warnings, own));
  const means = regions.map(({ rdms }) => meanPairs(rdms));
  const scaled = await scale(means, models, settings, context);
  const fits = compared().map((fit, at) => ({
    ...fit,
    models: fit.models.map((model, m) => ({ ...model, mds: scaled[at].effects[m] })),
    mds: scaled[at].mds,
  }));
  const people = peopleArtefact(ids, regions, fits);
  if (all.length > 1) {
    const painted = study && regionMaps(study, regions, fits, settings.alpha);
    const matrices = fileStems(regions.map(({ name }) => name)).map((stem, at) =>
      matrixArtefact(`regions/${stem}`, labels, means[at]),
    );
    const listed = regions.map(({ name, features }, at) => ({ name, features: features?.length, ...fits[at] }));
    const artefacts = [...people, ...matrices, ...(painted?.artefacts ?? [])];
    return { fields: { models: [], comparisons: [], regions: listed }, maps: painted?.maps, artefacts };
  }
  const [[fit], [mean], [{ rdms, features }]] = [fits, means, regions];
  const own = ids.length > 1 ? fileStems(ids).map((stem, at) => matrixArtefact(`rdms/${stem}`, labels, rdms[at])) : [];
  return {
    fields: { ...fit, features: features?.length },
    maps: matrixMaps(labels, mean, models),
    artefacts: [matrixArtefact("rdm", labels, mean), ...people, ...own],
  };
}

async function ofMatrices(
  rdms: readonly Rdm[],
  given: Given,
  extras: Extras,
  warnings: Warning[],
  context: RunContext,
): Promise<Analysed> {
  const misplaced = Object.entries({ searchlight: given.searchlight, noise: given.noise }).find(([, value]) => value);
  if (misplaced) throw badOption(...misplaced, "it with patterns, not with ready matrices");
  const inputs = (extras.models ?? []).map((model) => {
    if (typeof model === "string") throw badOption("model", model, "a file, or a table with that column in --stimuli");
    return model;
  });
  const { conditions, ids, regions } = fromMatrices(rdms, given, warnings);
  const models = await withKernel((kernel) => modelsOf(kernel, inputs, conditions, given, warnings));
  const settings = { ...given, permutations: given.permutations ?? MANTEL_DRAWS };
  const labels = labelsOf(conditions);
  return { ids, labels, settings, ...(await byRegion({ regions, ids, labels, models }, settings, warnings, context)) };
}

async function ofPatterns(
  study: Study,
  given: Given,
  extras: Extras,
  warnings: Warning[],
  context: RunContext,
): Promise<Analysed> {
  const { table, rows } = study;
  const { atlas, roi, residuals } = extras;
  const design = designOf(table, given, Boolean(residuals), warnings);
  const { conditions, people, distance, noise, noiseFrom } = design;
  if (distance === "crossnobis") warnings.push(...copiedRuns(study, design, given.distance === distance));
  if (distance !== "correlation") warnings.push(...constantPatterns(rows, design));
  const naming = conditionColumn(table, given.condition);
  const inputs = (extras.models ?? []).map((model) =>
    typeof model === "string" ? modelFromColumns(table, model, naming, warnings) : model,
  );
  const models = await withKernel((kernel) => modelsOf(kernel, inputs, conditions, given, warnings));
  const [ids, labels] = [people.map(({ id }) => id), labelsOf(conditions)];
  const permutations = given.permutations ?? (given.searchlight ? defaultDraws(ids.length) : MANTEL_DRAWS);
  const settings = { ...given, distance, noise, noiseFrom, permutations };
  const room = createRoom();
  const patternsOf = async (at: number) => {
    const own =
      noiseFrom === "residuals" ? await residuals?.(ids[at]) : noiseFrom && residualsAmong(rows, people[at], noiseFrom);
    return arrange(room, rows, people[at], design, own, given.shrinkage);
  };
  const runs = distance === "crossnobis" ? Math.min(...people.map((person) => person.runs.length)) : undefined;
  const finish = (outputs: Outputs, shrinkage?: number): Analysed => {
    const features = outputs.fields.features ?? rows[0].length;
    return { ...outputs, ids, labels, settings, fields: { ...outputs.fields, features, runs, shrinkage } };
  };

  if (given.searchlight) {
    if (roi) throw badOption("roi", roi.name, "--mask to confine a searchlight");
    const scanned = { study, ids, patternsOf, atlas };
    return finish(
      await searchlight(scanned, models, { ...settings, searchlight: given.searchlight }, warnings, context),
    );
  }
  const parcels =
    atlas && parcelsOf(atlas).map(({ name, features }) => ({ name, features: Int32Array.from(features) }));
  const places = roi ? [roi] : (parcels ?? [{ name: "the maps", features: firstIntegers(rows[0].length) }]);
  const { regions, shrinkage } = await fromPatterns(places, design, patternsOf, warnings, context);
  return finish(await byRegion({ regions, ids, labels, models, study }, settings, warnings, context), shrinkage);
}

/** One of each kind, since a group's matrices tend to share their faults. */
export function condensed(warnings: Warning[]): Warning[] {
  const codes = [...new Set(warnings.map(({ code }) => code))];
  return codes.flatMap((code) => {
    const messages = [...new Set(warnings.filter((warning) => warning.code === code).map(({ message }) => message))];
    const shown =
      messages.length > 2 ? [`${messages[0]} The like goes for ${countOf(messages.length - 1, "other")}.`] : messages;
    return shown.map((message) => ({ code, message }));
  });
}

export async function rsa(
  data: Study | readonly Rdm[],
  options: RsaOptions = {},
  context: RunContext = {},
): Promise<Outcome<RsaResult>> {
  const finish = startResult("rsa", { threads: threadCount(context) });
  const { models, atlas, roi, residuals, ...plain } = options;
  const extras = { models, atlas, roi, residuals };
  const given = resolveOptions(rsaOptions, plain);
  const warnings: Warning[] = "rows" in data ? [...data.warnings] : [];
  const { ids, labels, settings, fields, maps, artefacts } = await ("rows" in data
    ? ofPatterns(data, given, extras, warnings, context)
    : ofMatrices(data, given, extras, warnings, context));
  const counts = { subjects: ids.length, conditions: labels.length };
  return { result: { ...counts, ...fields, ids, labels, ...finish(settings, condensed(warnings)) }, maps, artefacts };
}
