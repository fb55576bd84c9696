import { withReferences } from "../../references.js";
import type { CurvesFigure, Figure, Presentation, Section, TableBlock, Tone } from "../../report/presentation.js";
import { countOf, countOfFeatures, formatAlpha, formatCount, formatPercent, sentences } from "../../wording.js";
import type { CurvePoint, Deconvolved, ReplicateResult, ThresholdResult } from "./result.js";

type Measure = { [K in keyof CurvePoint]: CurvePoint[K] extends number | null ? K : never }[keyof CurvePoint];

const shown = (share: number | null) => (share === null ? "n/a" : formatPercent(share));

const withInterval = ({ power, powerCi }: Deconvolved): string =>
  shown(power) + (powerCi ? ` (${powerCi.map(formatPercent).join(" to ")})` : "");

function seriesOf(curves: CurvePoint[], measure: Measure, label: string, tone: Tone, dashed = false) {
  const points = curves.flatMap((point) => {
    const y = point[measure];
    const ci = measure === "power" ? point.powerCi : null;
    return y === null ? [] : { x: point.n, y, ...(ci && { ci }) };
  });
  return points.length ? [{ label, tone, dashed, points }] : [];
}

function headline(result: ReplicateResult): string[] {
  const { significant, features, featureKind, alpha, subjects, sameSize, twiceSize, curves, lead } = result;
  const chance = Math.round(alpha * features);
  const found = `${formatCount(significant)} of ${countOfFeatures(features, featureKind)} ${significant === 1 ? "is" : "are"} significant at p < ${formatAlpha(alpha)} in these ${formatCount(subjects)} people${chance ? `; chance alone gives about ${formatCount(chance)}` : ""}.`;
  const halves = curves.findLast(({ splitReplication }) => splitReplication !== null);
  const split =
    halves &&
    `When they are split into two groups of ${formatCount(halves.n)}, ${shown(halves.splitReplication)} of one group's findings come back in the other (chance: ${formatPercent(alpha)}).`;
  if (sameSize.power === null) return [found, split ?? "So there is nothing to replicate at this threshold."];

  // Said first, because the estimate from a few chance findings can be far too high.
  const likeNoise = sameSize.powerCi?.[0] === alpha ? "Their power cannot be told from noise." : undefined;
  const power = `In ${formatCount(subjects)} new people, ${withInterval(sameSize)} of those would be significant again, and in ${formatCount(twiceSize.n)}, ${withInterval(twiceSize)}.`;
  const largest = curves.findLast(({ n, apparentPower }) => n <= subjects && apparentPower !== null);
  const apparent =
    largest &&
    `Resampling ${formatCount(largest.n)} of the same people suggests ${shown(largest.apparentPower)}, but it would suggest ${formatPercent(largest.apparentOnNoise)} on pure noise.`;
  const rough = `A rougher estimate for the whole study: ${power[0].toLowerCase()}${power.slice(1)}`;
  return [found, likeNoise, ...(lead === "power" ? [power] : [split, rough]), apparent].filter(
    (each) => each !== undefined,
  );
}

function curvesFigure(
  { subjects, curves }: ReplicateResult,
  figure: Pick<Figure & CurvesFigure, "id" | "caption" | "yAxis" | "series">,
) {
  const marks = subjects / 10 >= curves[0].n ? [{ value: subjects / 10, label: "10% of the study" }] : [];
  const drawn: Figure = { kind: "curves", xAxis: "People in the replication", logX: true, marks, ...figure };
  return figure.series.length ? [drawn] : [];
}

function powerTable({ alpha, curves }: ThresholdResult, id: string): TableBlock {
  const labels = [
    "People",
    "Power (95% interval)",
    "Noise could give",
    "Disjoint splits",
    "Resampled",
    "Resampled on noise",
  ];
  return {
    kind: "table",
    id,
    caption: `What would be significant again at p < ${formatAlpha(alpha)}. * Over 10% of the study, where resampling is biased.`,
    columns: labels.map((label) => ({ label, numeric: true })),
    rows: curves.map((point) => [
      formatCount(point.n),
      withInterval(point),
      shown(point.noisePower),
      shown(point.splitReplication),
      shown(point.apparentPower) + (point.biased && point.apparentPower !== null ? "*" : ""),
      formatPercent(point.apparentOnNoise),
    ]),
  };
}

function powerSection(result: ReplicateResult): Section {
  const { curves, alpha, otherThresholds } = result;
  return {
    title: "Power in new people",
    blocks: [
      ...curvesFigure(result, {
        id: "power",
        caption: `The share of findings at p < ${formatAlpha(alpha)} that come back. The band is the 95% interval. Disjoint splits follow what a study of that size finds, not what this one found.`,
        yAxis: "Share significant again",
        series: [
          ...seriesOf(curves, "power", "Power", "honest"),
          ...seriesOf(curves, "splitReplication", "Disjoint splits", "neutral"),
          ...seriesOf(curves, "apparentPower", "Resampled", "biased"),
          ...seriesOf(curves, "apparentOnNoise", "Resampled on noise", "noise", true),
        ],
      }),
      powerTable(result, "power"),
      ...otherThresholds.map((each, i) => ({ ...powerTable(each, `power-${i + 2}`), detail: true as const })),
    ],
  };
}

const ERROR_CURVES: [Measure, string, string][] = [
  ["falseNegative", "False negatives", "The study's findings that a resample misses."],
  ["falsePositive", "False positives", "The study's other features that a resample finds."],
  ["inflation", "Inflation", "Repeated findings whose r is over 1.5 times the study's."],
  ["signError", "Sign errors", "Resampled correlations with the opposite sign to the study's."],
  ["apparentPower", "Resampled power", "The study's findings that a resample finds."],
  ["replication", "Resampled replication", "Findings in a resample of one half that a resample of the other repeats."],
];

function errorSection(result: ReplicateResult): Section {
  const all = [result, ...result.otherThresholds];
  const text =
    "These curves treat the study as the population, so its chance findings count as true. They flatter it more as n nears its size, and even a tenth of it is too much at lenient thresholds.";
  const figures = ERROR_CURVES.flatMap(([measure, yAxis, caption]) => {
    const series = (measure === "signError" ? [result] : all).flatMap(({ alpha, curves }, i) =>
      seriesOf(
        curves,
        measure,
        measure === "signError" ? "All features" : `p < ${formatAlpha(alpha)}`,
        i ? "neutral" : "biased",
      ),
    );
    if (measure === "apparentPower" && series.length) {
      series.push(
        ...seriesOf(result.curves, "apparentOnNoise", `Noise, p < ${formatAlpha(result.alpha)}`, "noise", true),
      );
    }
    return curvesFigure(result, { id: yAxis.toLowerCase().replace(" ", "-"), caption, yAxis, series });
  });
  return { title: "Resampled error rates", detail: true, blocks: [{ kind: "text", text }, ...figures] };
}

function methods({
  settings,
  subjects,
  features,
  featureKind,
  families,
  designEffect,
  version,
}: ReplicateResult): string {
  const { score, covariates = [], site, resamples, permutations, splits } = settings;
  const adjusted = [...covariates, ...(site === undefined ? [] : [site])];
  return sentences(
    `With truer ${version}, we correlated ${score} with each of ${countOfFeatures(features, featureKind)} in ${formatCount(subjects)} people${adjusted.length ? `, adjusting for ${adjusted.join(", ")}` : ""}.`,
    families &&
      `The ${formatCount(families)} families were drawn and shuffled whole, and tests allowed for a design effect of ${designEffect.toFixed(2)}.`,
    "The spread of true effects was estimated from all the z values by nonparametric maximum likelihood (Kiefer & Wolfowitz, 1956). Power is the chance of significance in new people, averaged over the significant features' posterior effects.",
    permutations &&
      `Its interval comes from the estimator's errors on ${formatCount(permutations)} maps made by shuffling the score and adding the estimated effects.`,
    resamples &&
      `Error rates follow Marek et al. (2022), with ${countOf(resamples, "draw")} with replacement at each size, smaller samples nested in larger ones${adjusted.length ? " and covariates refitted in each" : ""}; such rates overstate power.`,
    resamples && splits && `Split replication comes from ${countOf(resamples, "pair")} of samples that share nobody.`,
  );
}

export function present(result: ReplicateResult): Presentation {
  const { resamples, score } = result.settings;
  return {
    title: `Would the findings for ${score} replicate?`,
    headline: headline(result),
    sections: [powerSection(result), ...(resamples ? [errorSection(result)] : [])],
    ...withReferences([methods(result)]),
  };
}
