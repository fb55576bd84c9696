import { listsBy } from "../../collections.js";
import type { RunContext } from "../../context.js";
import type { Warning } from "../../errors.js";
import { inputError } from "../../errors.js";
import type { Source } from "../../formats/source.js";
import { columnsNamed } from "../../formats/tables/columns.js";
import type { Sources } from "../../registry/analysis.js";
import { missingOption, pickSettings, type Settings } from "../../registry/options.js";
import { compareIds } from "../../study/people/ids.js";
import { loadRegions } from "../../study/roi.js";
import type { RollCall } from "../../study/roll-call.js";
import type { Study } from "../../study/study.js";
import { countOf, listOf } from "../../wording.js";
import { columnHolding, conditionColumn, modelFromColumns } from "./columns.js";
import { type rsaAnalysis, rsaOptions } from "./descriptor.js";
import type { ModelInput } from "./models.js";
import { designOf } from "./patterns/design.js";
import { conditionsOf, type Labelled, type Rdm } from "./rdm.js";
import { modelsIn, type Reading, rdmsIn, readMatrixFile } from "./read/matrices.js";
import { listPatterns, loadPatterns } from "./read/patterns.js";
import { residualReader } from "./read/residuals.js";
import { readRows } from "./read/table.js";
import { condensed, type RsaOptions, rsa } from "./rsa.js";

export { present } from "./present/index.js";
export { fields } from "./result.js";

type Files = Sources<(typeof rsaAnalysis)["inputs"]>;
type All = Settings<(typeof rsaAnalysis)["options"]>;

async function readFiles(sources: Source[] = [], reading: Reading) {
  const files = [];
  for (const source of sources) files.push(await readMatrixFile(source, reading));
  return files;
}

/** Columns come from `stimuli`. Without it they stay names, for the patterns' own table. */
async function modelsOf(
  { model }: Files,
  stimuli: Source[] | undefined,
  { conditions, labels }: Omit<Labelled, "name">,
  settings: All,
  warnings: Warning[],
) {
  const models: (ModelInput | string)[] = modelsIn(
    await readFiles(model, { ...settings, array: settings.modelArray }),
    conditions,
  );
  const names = [...(settings.model ?? []), ...(settings.modelColumns ?? [])];
  if (!names.length || !stimuli?.length) return [...models, ...names];
  const table = await readRows(stimuli, settings);
  const { condition } = settings;
  const asked = condition && columnsNamed(table, condition).length ? condition : undefined;
  const naming = (asked ? undefined : columnHolding(table, labels)) ?? conditionColumn(table, asked);
  return [...models, ...names.map((name) => modelFromColumns(table, name, naming, warnings))];
}

async function extrasOf(sources: Files, study: Study, settings: All, context: RunContext): Promise<RsaOptions> {
  const { residuals } = sources;
  return {
    ...(await loadRegions(sources, study.space, settings)),
    residuals: residuals?.length ? residualReader({ ...sources, residuals }, study, settings, context) : undefined,
  };
}

function refuseMixed(flag: string, others: Record<string, unknown>): void {
  const other = Object.keys(others).find((name) => [others[name] ?? []].flat().length);
  if (other)
    throw inputError(
      "conflicting-options",
      `--${other}`,
      `--${other} has no use with ${flag}.`,
      "Give one or the other.",
    );
}

const sideOf = ({ values }: Rdm) => (typeof values[0] === "object" ? values.length : conditionsOf(values.length));

function requirePatterns({ maps, table }: Files): void {
  if (!maps?.length && !table?.length)
    throw missingOption("rdm", "Ready matrices; or give patterns with --maps and --table");
}

/** Nobody is dropped: a person who lacks a condition or a region stops the run. */
export async function rollCall(sources: Files, settings: All): Promise<RollCall> {
  if (sources.rdm?.length) {
    const owned = listsBy(rdmsIn(await readFiles(sources.rdm, settings)), (rdm) => rdm.person ?? rdm.name);
    const matched = Array.from(owned, ([id, rdms]) => ({
      id,
      map: listOf(
        rdms.map(({ name }) => name),
        3,
      ),
    }));
    return { matched: matched.sort((a, b) => compareIds(a.id, b.id)), dropped: [], warnings: [] };
  }
  requirePatterns(sources);
  const { table, warnings } = await listPatterns(sources, settings);
  const { people, conditions } = designOf(table, settings, Boolean(sources.residuals?.length), warnings);
  const each = countOf(conditions.conditions, "condition");
  const matched = people.map(({ id, runs }) => ({ id, map: `${countOf(runs.length, "run")} of ${each}` }));
  return { matched, dropped: [], warnings: condensed(warnings) };
}

export async function run(sources: Files, settings: All, context: RunContext) {
  const { rdm, maps, table, stimuli, mask, atlas, residuals } = sources;
  const given = pickSettings(rsaOptions, settings);
  const { r, n, where } = settings;
  if (r !== undefined || n !== undefined) {
    refuseMixed("--r and --n", sources);
    return (await import("./dimension/reported.js")).impliedDimension({ ...given, r, n } as never, context);
  }
  const warnings: Warning[] = [];
  const analyse = async (data: Study | Rdm[], options: RsaOptions) => {
    const outcome = await rsa(data, { ...given, ...options }, context);
    outcome.result.warnings.push(...condensed(warnings));
    return outcome;
  };
  if (rdm?.length) {
    refuseMixed("--rdm", { maps, mask, atlas, residuals, where, roi: settings.roi ?? sources.roi });
    const rdms = rdmsIn(await readFiles(rdm, settings));
    const conditions = given.conditions?.length ?? Math.round(sideOf(rdms[0]));
    const labels = given.conditions ?? rdms.find((each) => each.labels)?.labels;
    return analyse(rdms, {
      models: await modelsOf(sources, stimuli?.length ? stimuli : table, { conditions, labels }, settings, warnings),
    });
  }
  requirePatterns(sources);
  const study = await loadPatterns(sources, settings, context);
  const { conditions } = designOf(study.table, given, Boolean(residuals?.length), []);
  const models = await modelsOf(sources, stimuli, conditions, settings, warnings);
  return analyse(study, { models, ...(await extrasOf(sources, study, settings, context)) });
}
