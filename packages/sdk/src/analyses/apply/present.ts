import type { Block, IntervalsFigure, Presentation } from "../../report/presentation.js";
import { countOf, formatCount, formatP, formatR, listOf } from "../../wording.js";
import { bibliography } from "../correlate/present/references.js";
import { decimal, people, sentences, span } from "../correlate/present/words.js";
import { AS_WELL } from "../decode/global-signal.js";
import type { ApplyResult } from "./result.js";

const nameOf = ({ source }: ApplyResult) => (source === "weights" ? "weight map" : `frozen ${source ?? "region"}`);

function globalSentence({ r, ci, expression }: ApplyResult): string[] {
  if (!expression) return [];
  const { global, givenGlobal } = expression;
  const explains = ci[0] > 0 && givenGlobal.ci[0] <= 0 && Math.abs(global.r) >= AS_WELL * r;
  return [
    `${explains ? "The global signal explains this: alone it" : "The global signal alone"} gives r = ${formatR(global.r)}, and given it the pattern's partial r is ${formatR(givenGlobal.r)} (${span(givenGlobal.ci)}).`,
  ];
}

function expressionRows({ expression }: ApplyResult): IntervalsFigure["rows"] {
  const labels = {
    cosine: "By cosine",
    pearson: "By Pearson correlation",
    givenGlobal: "Given the global signal",
    global: "Global signal alone",
  };
  return (["cosine", "pearson", "givenGlobal", "global"] as const).flatMap((name) => {
    const measure = expression?.[name];
    return measure ? [{ label: labels[name], value: measure.r, ci: measure.ci, tone: "neutral" as const }] : [];
  });
}

function headlineOf(result: ApplyResult): string[] {
  const { r, ci, p, d, dCi, subjects, score, source } = result;
  const size =
    d === undefined || !dCi
      ? `r = ${formatR(r)} (95% CI ${span(ci)}`
      : `d = ${decimal(d)} (95% CI ${span(dCi, decimal)}`;
  const verdict =
    ci[0] > 0
      ? "The effect is in the predicted direction."
      : ci[1] < 0
        ? "The effect is opposite to the one predicted."
        : "This cohort does not confirm the effect.";
  return [
    `In ${people(subjects)}, the ${nameOf(result)} gives ${size}${p === null ? "" : `, p ${formatP(p)}`}) for ${score}.`,
    verdict,
    ...globalSentence(result),
    `If none of these people helped to ${source ? "make the weights" : "choose the region"}, this estimate has no selection bias.`,
  ];
}

function scoringOf({ source, settings, subjects, features, training }: ApplyResult): string {
  const applied = `was applied unchanged to ${people(subjects)}`;
  const size = countOf(features, "feature");
  if (!training) return `A weight map of ${size} ${applied}. The dot product of each person's map with the weights`;
  if (source) {
    return `A decoder (${training.select}) of ${size}, trained on ${countOf(training.subjects, "sample")}, ${applied}. The dot product of each person's map with its weights`;
  }
  return `A region of ${size}, picked in ${people(training.subjects)} by the rule ${training.select}, ${applied}. Each person's signed mean of the region's ${settings.method === "rank" ? "ranks" : "values"}`;
}

function methodsOf(result: ApplyResult) {
  const { settings, covariates, score, source, version } = result;
  const { cite, references } = bibliography();
  const draws = settings.scheme === "smith" ? "permutations by Smith's scheme" : "sign flips";
  const methods = [
    sentences(
      `${scoringOf(result)} was related to ${score}${covariates.length ? `, adjusting for ${listOf(covariates, 20)}` : ""}.`,
      source &&
        "So were the cosine and the Pearson correlation of map and weights, and the map's mean over the same features. No mean image was subtracted.",
      "The interval is Fisher's.",
      settings.permutations &&
        `The ${settings.tail === "both" ? "two" : "one"}-sided p comes from ${formatCount(settings.permutations)} ${draws} (${cite("permutation")}), with seed ${settings.seed}.`,
      settings.site && `Draws stayed within each ${settings.site}.`,
      settings.family &&
        `Families (${settings.family}) were kept whole in the draws, and counted once in the interval.`,
      `The analysis used truer ${version}.`,
    ),
  ];
  return { methods, references: references() };
}

export function present(result: ApplyResult): Presentation {
  const { r, ci, training, score, points, dropped } = result;
  const rows: IntervalsFigure["rows"] = [
    ...(training?.circularR === undefined
      ? []
      : [{ label: "Circular, in training", value: training.circularR, tone: "biased" as const }]),
    ...(training?.heldOutR === undefined
      ? []
      : [{ label: "Held-out, in training", value: training.heldOutR, tone: "neutral" as const }]),
    { label: "This cohort", value: r, ci, tone: "honest" },
    ...expressionRows(result),
  ];
  const blocks: Block[] = [
    {
      kind: "intervals",
      id: "estimates",
      caption: `The ${nameOf(result)}'s effect in this cohort, with its 95% interval${training ? ", beside the training cohort's estimates" : ""}.`,
      axis: `Correlation with ${score} (r)`,
      correlation: true,
      rows,
      marks: [],
    },
  ];
  if (new Set(points.score).size > 1) {
    const panel = {
      title: `r = ${formatR(r)}`,
      xAxis: result.source ? "Pattern expression" : "Region signal",
      yAxis: score,
      x: points.brain,
      y: points.score,
      tone: "honest" as const,
    };
    blocks.push({ kind: "scatter", id: "scatter", caption: "One point per person.", panels: [panel], detail: true });
  }
  if (dropped.length) {
    const columns = [{ label: "Person" }, { label: "Reason" }];
    blocks.push({
      kind: "table",
      id: "dropped",
      caption: "People left out.",
      columns,
      rows: dropped.map(({ id, reason }) => [id, reason]),
    });
  }
  return {
    title: `A ${nameOf(result)} tested on ${score}`,
    headline: headlineOf(result),
    sections: [{ title: "How large the effect is", blocks }],
    ...methodsOf(result),
  };
}
