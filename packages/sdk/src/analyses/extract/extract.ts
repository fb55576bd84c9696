import { groupBy, sumOf } from "../../collections.js";
import type { RunContext } from "../../context.js";
import { threadCount } from "../../engine/stage.js";
import { InputError, warningsOf } from "../../errors.js";
import { quoted } from "../../formats/tables/cells.js";
import type { Sources } from "../../registry/analysis.js";
import { type Outcome, startResult } from "../../registry/result.js";
import { compareIds } from "../../study/people/ids.js";
import { featureKind } from "../../study/place.js";
import { formatCount } from "../../wording.js";
import type { ExtractSettings, extractInputs } from "./descriptor.js";
import { type Contrast, contrastsOf, describeContrast } from "./model/contrasts.js";
import { RunFitter } from "./model/fit.js";
import { Pool } from "./model/pool.js";
import { windowOf } from "./model/windows.js";
import { Extraction } from "./outputs/extraction.js";
import { MapFiles } from "./outputs/files.js";
import { ParcelTables } from "./outputs/parcels.js";
import { qualityTable } from "./outputs/quality.js";
import { missingConditions, type PlannedRun, planRuns, preparationOf } from "./plan.js";
import { openScans } from "./reading/open-scans.js";
import type { ExtractResult, RunSummary } from "./result.js";

const CONTRASTS_DRAWN = 4;

function requireEstimable(asked: readonly Contrast[], runs: readonly PlannedRun[]): void {
  const absent = asked.find((contrast) => !runs.some(({ estimable }) => estimable.includes(contrast)));
  if (!absent) return;
  const isTangled = runs.some(({ tangled }) => tangled.includes(absent));
  throw new InputError("not-estimable", {
    culprit: "--contrast",
    problem: `${quoted(describeContrast(absent))} cannot be estimated: ${isTangled ? "its conditions cannot be told apart from each other, from the other events or from the confounds" : "no run has all its conditions"}.`,
    fix: "Check the events, and give conditions that occur in one run at different times.",
  });
}

function coverageWarnings(runs: readonly RunSummary[], features: number) {
  const worst = runs.reduce((a, b) => (b.lacking > a.lacking ? b : a));
  return warningsOf({
    "no-signal":
      worst.lacking > features / 20 &&
      `Up to ${formatCount(worst.lacking)} of the ${formatCount(features)} features have no signal in a run (${worst.person}, session ${worst.session}, run ${worst.run}), and are NaN in its maps. Check that the mask fits the scans.`,
  });
}

export async function extractScans(
  sources: Sources<typeof extractInputs>,
  settings: ExtractSettings,
  context: RunContext,
): Promise<Outcome<ExtractResult>> {
  const { scans, conditions, space, atlas, write, warnings } = await openScans(sources, settings, context);
  const finish = startResult("extract", { threads: threadCount(context) });
  const { single, asked } = contrastsOf(conditions, settings);
  const model = { contrasts: [...single, ...asked], hrf: settings.hrf };
  const window = windowOf(scans, settings.window);
  const { runs, dropped, warnings: ofRuns } = planRuns(scans, settings, { window, model });
  if (settings.contrast || settings.contrasts) requireEstimable(asked, runs);

  const features = space.elements.length;
  const wanted = asked.length ? asked : single;
  const sessions = [...new Set(runs.map(({ scan }) => scan.session))].sort(compareIds);
  const files = new MapFiles({ space, write });
  const parcels = atlas && new ParcelTables(atlas);
  const fitter = new RunFitter(space, settings, context);
  const extraction = new Extraction({
    settings: {
      ...settings,
      keep: Math.min(settings.keep, (context.spareBytes ?? Number.POSITIVE_INFINITY) / 2 ** 20),
    },
    fitter,
    model,
    wanted,
    bySession: sessions.length > 1,
    files,
    parcels,
  });
  const { summaries } = extraction;
  const report = () => context.onProgress?.({ stage: "Fitting runs", done: summaries.length, total: runs.length });
  const means = new Map(wanted.slice(0, CONTRASTS_DRAWN).map((contrast) => [contrast, new Pool(features)]));
  const people = groupBy(runs, ({ scan }) => scan.person);
  report();
  for (const own of people) {
    for (const { contrast, kind, session, values } of await extraction.addPerson(own, report)) {
      if (kind === "effect" && session === undefined) means.get(contrast)?.add({ effect: values }, 1);
    }
  }

  const needed = [...new Set(wanted.flatMap(({ plus, minus }) => [...plus, ...minus]))];
  const countIn = (events: readonly { condition?: string }[], name: string) =>
    events.filter(({ condition }) => condition === name).length;
  return {
    result: {
      subjects: people.length,
      sessions,
      features,
      featureKind: featureKind(space),
      parcels: parcels?.parcels.length,
      conditions: conditions.map((name) => ({
        name,
        events: sumOf(runs, ({ scan }) => countIn(scan.events, name)),
        trials: sumOf(runs, ({ trials }) => countIn(trials, name)),
      })),
      contrasts: wanted.map((contrast) => ({
        ...contrast,
        subjects: people.filter((own) => own.some(({ estimable }) => estimable.includes(contrast))).length,
      })),
      ...preparationOf(runs, window, settings),
      runs: summaries,
      dropped,
      ...finish(settings, [
        ...warnings,
        ...ofRuns,
        ...missingConditions(runs, needed),
        ...coverageWarnings(summaries, features),
      ]),
    },
    maps: { space, layers: Object.fromEntries(Array.from(means, ([{ name }, pool]) => [name, pool.effect])) },
    artefacts: [
      qualityTable(summaries),
      ...(settings.runMaps ? [files.runsTable(runs)] : []),
      ...(settings.trialMaps ? [files.trialsTable(runs)] : []),
      ...(parcels?.artefacts ?? []),
      ...extraction.artefacts,
    ],
  };
}
