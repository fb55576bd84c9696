import type { Block, TableBlock } from "../../../report/presentation.js";
import { placeName } from "../../../study/place-name.js";
import type { MapSet } from "../../../study/study.js";
import {
  capitalised,
  countOf,
  decimal,
  formatCount,
  formatP,
  formatPercent,
  formatR,
  inUnits,
  listOf,
  pCell,
  sentences,
  span,
} from "../../../wording.js";
import { type Column, tableOf } from "../../table-block.js";
import type { Cluster, Corrected, Peak } from "../result.js";
import {
  boundOf,
  CORRECTION_NAMES,
  definingCorrection,
  level,
  nullData,
  plural,
  relationOf,
  type Scored,
  STATISTIC_NAMES,
  symbolOf,
} from "./words.js";

const MOST_SHOWN = 12;

const whole = (value?: number) => (value === undefined ? undefined : formatCount(Math.round(value)));
const withInterval = (corrected?: Corrected) =>
  corrected &&
  (corrected.d !== undefined && corrected.dCi
    ? `${decimal(corrected.d)} (${span(corrected.dCi, decimal)})`
    : `${formatR(corrected.r)} (${span(corrected.ci)})`);
const slopeOf = (corrected?: Corrected) =>
  corrected && `${inUnits(corrected.slope)} (${span(corrected.slopeCi, inUnits)})`;
const correctedSymbol = ({ effect }: Scored) =>
  [effect.peak, ...effect.clusters].some(({ corrected }) => corrected?.d !== undefined) ? "d" : symbolOf(effect);

function brainFigure(scored: Scored, maps?: MapSet): Block[] {
  const { result, effect, suffix } = scored;
  const values = maps?.layers[`r${suffix}`];
  if (!maps || !values) return [];
  const defining = definingCorrection(scored);
  const by = defining && `correction by ${CORRECTION_NAMES[defining.method]} at ${level(result.settings.alpha)}`;
  const fading = defining?.survivors
    ? `What survives ${by} is in full colour; the rest is faded.`
    : `${by ? `Nothing survives ${by}` : "No corrected test was run"}, so everything is faded.`;
  return [
    {
      kind: "brain",
      id: `map${suffix}`,
      caption: sentences(
        `The ${relationOf(effect)} at each ${result.featureKind}${effect.model.test === "correlation" ? "" : ", expressed as a correlation"}.`,
        fading,
        effect.clusters.length && "Numbers refer to the cluster table.",
      ),
      space: maps.space,
      values,
      unit: `${effect.model.test === "f" ? "Multiple correlation" : effect.model.covariates.length ? "Partial correlation" : "Correlation"} (${symbolOf(effect)})`,
      passed: maps.layers[`passed${suffix}`] ?? new Float32Array(values.length),
      peaks: effect.clusters.map(({ id, peak }) => ({ id, feature: peak.feature })),
      clusters: maps.layers[`clusters${suffix}`],
      focus: effect.peak.feature,
      mean: maps.layers.mean,
    },
  ];
}

/** Those that survive, and a few of the rest for comparison. The table's files hold every one. */
const worthShowing = (clusters: Cluster[]): number =>
  Math.min(MOST_SHOWN, Math.max(5, clusters.filter(({ survives }) => survives).length));

function clusterTable(scored: Scored): TableBlock {
  const { result, effect, suffix } = scored;
  const { clusters, corrections, model } = effect;
  const failed = clusters.some((cluster) => !cluster.survives);
  const single = clusters.every(({ size }) => size === 1);
  const caption = sentences(
    failed
      ? `Clusters formed at uncorrected p < ${level(result.settings.clusterP)}, whether or not they survive correction.`
      : `${single ? capitalised(plural(result)) : "Clusters"} that survive correction.`,
    `Peak ${symbolOf(effect)} is inflated by the search.`,
    clusters.some((cluster) => cluster.corrected) &&
      `The corrected value (95% CI) estimates the population effect ${single ? "there" : "of the cluster's mean signal"}, without the winner's curse.`,
    corrections.some(({ method }) => method === "cluster" || method === "mass") &&
      `An extent or mass p belongs to the whole cluster, not to any ${result.featureKind} in it.`,
  );
  const short = { maxt: "p (max)", cluster: "p (extent)", mass: "p (mass)", tfce: "p (TFCE)", fdr: "q (FDR)" };
  const columns: Column<Cluster>[] = [
    ["#", ({ id }) => String(id)],
    ["Sign", ({ sign }) => (model.test === "f" ? undefined : sign > 0 ? "pos" : "neg"), false],
    [capitalised(plural(result)), ({ size }) => (single ? undefined : whole(size))],
    ["mm³", ({ volumeMm3 }) => whole(volumeMm3)],
    ["mm²", ({ areaMm2 }) => whole(areaMm2)],
    [single ? capitalised(result.featureKind) : "Peak", ({ peak }) => placeName(peak), false],
    [`Peak ${symbolOf(effect)}`, ({ peak }) => formatR(peak.r)],
    ...corrections.map(({ method }): Column<Cluster> => [short[method], ({ p }) => pCell(p[method])]),
    ["Survives", ({ survives }) => (failed ? (survives ? "yes" : "no") : undefined), false],
    [`Corrected ${single ? "" : "cluster "}${correctedSymbol(scored)}`, ({ corrected }) => withInterval(corrected)],
    [
      "Regions",
      ({ regions }) =>
        listOf(
          regions.map(({ name, share }) => `${name} (${formatPercent(share)})`),
          3,
        ),
      false,
    ],
  ];
  return {
    ...tableOf(`clusters${suffix}`, caption, clusters, columns),
    locates: `map${suffix}`,
    shown: worthShowing(clusters),
  };
}

/** Each cluster's mean signal, peak and sub-peaks, as found and as corrected. */
function peakTable(scored: Scored): TableBlock {
  const { effect, suffix } = scored;
  type Item = Pick<Peak, "r" | "corrected" | "label"> & Partial<Peak> & { id: number; where: string };
  const items = effect.clusters
    .filter(({ survives }) => survives)
    .flatMap(({ id, size, circular, corrected, peak, subPeaks }): Item[] => [
      ...(size > 1 ? [{ id, where: "Mean signal", r: circular.r, corrected }] : []),
      ...[peak, ...subPeaks].map((place) => ({ ...place, id, where: placeName(place) })),
    ]);
  const slope = { correlation: "Slope", "two-group": "Difference", "one-sample": "Mean", paired: "Mean", f: "Slope" }[
    effect.model.test
  ];
  const caption = sentences(
    "The mean signal, peak and sub-peaks of each finding. Values as found are circular.",
    items.some((item) => item.corrected) && "Corrected values (95% CI) allow for the selection.",
    items.some((item) => item.corrected) &&
      `The ${slope.toLowerCase()} is in map units${slope === "Slope" ? ` per unit of ${effect.score}` : ""}.`,
  );
  const table = tableOf(`peaks${suffix}`, caption, items, [
    ["#", ({ id }) => String(id)],
    ["Place", ({ where }) => where, false],
    ["Region", ({ label }) => label, false],
    [STATISTIC_NAMES[effect.model.statistic], ({ t }) => (t === undefined ? t : decimal(t))],
    ["p (max)", ({ pFwe }) => pCell(pFwe)],
    [`${symbolOf(effect)} as found`, ({ r }) => formatR(r)],
    [`Corrected ${correctedSymbol(scored)}`, ({ corrected }) => withInterval(corrected)],
    [`Corrected ${slope.toLowerCase()}`, ({ corrected }) => slopeOf(corrected)],
  ]);
  return { ...table, shown: MOST_SHOWN };
}

function correctionTable({ result, effect, suffix }: Scored): TableBlock {
  const caption = `What survives each correction at ${level(result.settings.alpha)}. The critical value is the statistic, extent, mass or TFCE score needed to survive.`;
  return tableOf(`corrections${suffix}`, caption, effect.corrections, [
    ["Correction", ({ method }) => capitalised(CORRECTION_NAMES[method].replace(/^the /, "")), false],
    [`Surviving ${plural(result)}`, ({ survivors }) => whole(survivors)],
    ["Smallest p or q", ({ smallestP }) => pCell(smallestP)],
    ["Critical value", ({ critical }) => (critical === undefined ? critical : inUnits(critical))],
  ]);
}

function nullFigure(scored: Scored): Block[] {
  const { result, effect, suffix } = scored;
  if (!result.nullMaxima || suffix) return [];
  const { edges, counts } = result.nullMaxima;
  const draws = counts.reduce((sum, count) => sum + count, 0);
  return [
    {
      kind: "histogram",
      id: "null",
      detail: true,
      caption: `How large a peak chance alone produces: the strongest ${result.featureKind} in each of ${countOf(draws, "draw")} of ${nullData(scored)}.`,
      axis: `Largest |${symbolOf(effect)}| in the map`,
      edges,
      series: [{ label: capitalised(nullData(scored)), counts, tone: "noise" }],
      marks: [{ value: Math.abs(effect.peak.r), label: "Observed peak" }],
    },
  ];
}

export function mapBlocks(scored: Scored, maps?: MapSet): Block[] {
  const { result, effect } = scored;
  const { peak, peakBound, model } = effect;
  const text = sentences(
    `The strongest effect is at ${placeName(peak)}${peak.label ? `, in ${peak.label}` : ""}: ${symbolOf(effect)} = ${formatR(peak.r)}, ${STATISTIC_NAMES[model.statistic]} = ${decimal(peak.t)}${peak.pFwe === null ? "" : `, corrected p ${formatP(peak.pFwe)}`}.`,
    peakBound !== undefined && `${capitalised(boundOf(result, peakBound))}.`,
    model.test === "two-group" &&
      model.groups &&
      `Positive means higher in ${model.groups[1]} than in ${model.groups[0]}.`,
    peak.voxel &&
      !peak.mm &&
      "The files do not record left and right, so places are voxel indices and no side is named.",
  );
  return [{ kind: "text", text }, ...brainFigure(scored, maps)];
}

export function findingBlocks(scored: Scored): Block[] {
  const { clusters, corrections } = scored.effect;
  return [
    ...(clusters.length ? [clusterTable(scored)] : []),
    ...(clusters.some(({ survives }) => survives) ? [{ ...peakTable(scored), detail: true }] : []),
    ...(corrections.length ? [{ ...correctionTable(scored), detail: corrections.length === 1 }] : []),
    ...nullFigure(scored),
  ];
}
