import { sumOf, those } from "../../collections.js";
import { withReferences } from "../../references.js";
import type { Block, Presentation, Section, TableBlock } from "../../report/presentation.js";
import { histogramOf } from "../../stats/histogram.js";
import { quantileOf } from "../../stats/intervals.js";
import type { MapSet } from "../../study/study.js";
import { countOf, countOfFeatures, formatCount, formatR, listOf, people, sentences } from "../../wording.js";
import { cleaningMethods, patternMethods, windowInWords } from "./methods.js";
import { describeContrast } from "./model/contrasts.js";
import type { ExtractResult, RunSummary } from "./result.js";

const FEWEST_FOR_HISTOGRAM = 20;

const unitOf = ({ settings }: ExtractResult) => (settings.scale === "percent" ? "% signal change" : "signal");

function headline(result: ExtractResult): string[] {
  const { runs, subjects, sessions, features, featureKind, contrasts, conditions, window } = result;
  const places = countOfFeatures(features, featureKind);
  const [events, trials] = [sumOf(conditions, (each) => each.events), sumOf(conditions, (each) => each.trials)];
  const censored = sumOf(runs, (run) => run.censored);
  return [
    `Fitted ${countOf(runs.length, "run")} of ${people(subjects)}${sessions.length > 1 ? ` in ${sessions.length} sessions` : ""} at ${places}, for maps of ${listOf(contrasts.map(describeContrast), 4)}.`,
    sentences(
      `${trials === events ? "All" : `${formatCount(trials)} of`} ${countOf(events, "trial")} have a pattern: the mean of each one's images ${windowInWords(window)}.`,
      censored &&
        `${formatCount(censored)} of ${countOf(
          sumOf(runs, ({ images }) => images),
          "image",
        )} were censored.`,
    ),
  ];
}

function filesTable({ contrasts, sessions, parcels, settings }: ExtractResult): TableBlock {
  const { name } = contrasts[0];
  const rows = those([
    [`people/${name}`, "Each person's effect", "correlate --maps"],
    sessions.length > 1 && [
      `sessions/${name}/ses-${sessions[0]}`,
      "The same in one session",
      "reliability --test, --retest",
    ],
    settings.runMaps && ["runs.tsv", "Lists a map for each run and condition", "rsa --table"],
    settings.trialMaps && ["trials.tsv", "Lists a map for each trial", "reliability --patterns"],
    parcels && [`parcels/people/${name}.tsv`, "Each person's effect in each parcel", "correlate --maps"],
    parcels && ["parcels/trials", "Each trial's mean in each parcel", "reliability --trials"],
    ["quality.tsv", "Motion and signal, a row per person", "correlate --table"],
  ]);
  const columns = ["In the --out folder", "What it holds", "Give it to"].map((label) => ({ label }));
  return { kind: "table", id: "files", caption: "What is saved, and what reads it.", columns, rows };
}

function meanMaps(result: ExtractResult, maps?: MapSet): Block[] {
  return result.contrasts.flatMap((contrast) => {
    if (!maps || !Object.hasOwn(maps.layers, contrast.name) || !contrast.subjects) return [];
    const values = maps.layers[contrast.name].map((value) => value || 0);
    const cut = quantileOf(values.map(Math.abs).sort(), 0.8);
    return {
      kind: "brain",
      id: `mean-${contrast.name}`,
      caption: `${describeContrast(contrast)}${contrast.subjects > 1 ? `, averaged over ${people(contrast.subjects)}` : ""}. All but the strongest fifth is faded. Nothing is tested here: it is a check that the expected places respond.`,
      space: maps.space,
      values,
      unit: unitOf(result),
      passed: values.map((value) => Number(Math.abs(value) >= cut)),
      legend: ["Strongest fifth", "The rest"],
      peaks: [],
    };
  });
}

const RUN_COLUMNS: Record<string, (run: RunSummary) => string | undefined> = {
  Images: ({ images }) => formatCount(images),
  "TR (s)": ({ tr }) => String(tr),
  Censored: ({ censored }) => formatCount(censored),
  Trials: ({ trials }) => formatCount(trials),
  "Motion (mm)": ({ meanMotion }) => meanMotion?.toFixed(2),
  "Mean / SD": ({ signalToNoise }) => signalToNoise?.toFixed(0),
  "AR(1)": ({ autocorrelation }) => (autocorrelation === undefined ? undefined : formatR(autocorrelation)),
};

function runsSection({ runs, dropped }: ExtractResult): Section {
  const used = Object.entries(RUN_COLUMNS).filter(([, read]) => runs.some(read));
  const ranked = runs.toSorted(
    (a, b) => b.censored / b.images - a.censored / a.images || (a.signalToNoise ?? 0) - (b.signalToNoise ?? 0),
  );
  const { edges, counts } = histogramOf(Float64Array.from(runs, (run) => run.signalToNoise ?? 0).sort(), 20);
  const blocks = those<Block>([
    {
      kind: "table",
      id: "runs",
      caption: "Runs, the most censored first and then the noisiest. The last two columns are medians over the mask.",
      columns: [
        ...["Person", "Session", "Run"].map((label) => ({ label })),
        ...used.map(([label]) => ({ label, numeric: true })),
      ],
      rows: ranked.map((run) => [run.person, run.session, run.run, ...used.map(([, read]) => read(run) ?? "")]),
      shown: 8,
    },
    runs.length >= FEWEST_FOR_HISTOGRAM && {
      kind: "histogram",
      id: "signal-to-noise",
      caption: "Each run's signal against its noise. A run far to the left of the others deserves a look.",
      axis: "Mean over SD",
      edges,
      series: [{ label: "Runs", counts, tone: "neutral" }],
      marks: [],
      detail: true,
    },
    dropped.length && {
      kind: "table",
      id: "dropped",
      caption: "Runs that are left out.",
      columns: [{ label: "Run" }, { label: "Reason" }],
      rows: dropped.map(({ id, reason }) => [id, reason]),
      shown: 10,
    },
  ]);
  return { title: "The runs", blocks };
}

export function present(result: ExtractResult, maps?: MapSet): Presentation {
  const { settings, conditions, version } = result;
  const counts: Block = {
    kind: "table",
    id: "conditions",
    caption: "The conditions, over everyone.",
    columns: [{ label: "Condition" }, { label: "Events", numeric: true }, { label: "With a pattern", numeric: true }],
    rows: conditions.map(({ name, events, trials }) => [name, formatCount(events), formatCount(trials)]),
    shown: 12,
    detail: true,
  };
  return {
    title: "First-level maps and trial patterns",
    headline: headline(result),
    sections: [
      { title: "The maps", blocks: [filesTable(result), ...meanMaps(result, maps), counts] },
      runsSection(result),
    ],
    ...withReferences([
      sentences(`First-level analysis used truer ${version}.`, cleaningMethods(result, settings)),
      sentences(
        `Each condition's events were convolved with the ${settings.hrf === "spm" ? "SPM" : "Glover"} double-gamma response, and each run was fitted by generalised least squares with AR(1) noise.`,
        `The coefficient was estimated at each ${result.featureKind} from the ordinary residuals, and variances allowed for the bias that the design gives that estimate (after Worsley et al., 2002).`,
        "A person's runs were averaged with weights from how much of each condition they held.",
        patternMethods(result, settings.centre),
      ),
    ]),
  };
}
