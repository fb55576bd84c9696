import type { Block, IntervalsFigure, Presentation } from "../../report/presentation.js";
import { countOf, formatCount, formatP, formatR, listOf } from "../../wording.js";
import { bibliography } from "../correlate/present/references.js";
import { decimal, people, sentences, span } from "../correlate/present/words.js";
import type { ApplyResult } from "./result.js";

function headlineOf({ r, ci, p, d, dCi, subjects, score }: ApplyResult): string[] {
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
    `In ${people(subjects)}, the frozen region gives ${size}${p === null ? "" : `, p ${formatP(p)}`}) for ${score}.`,
    verdict,
    "If none of these people helped to choose the region, this estimate has no selection bias.",
  ];
}

function methodsOf({ settings, subjects, features, covariates, score, training, version }: ApplyResult) {
  const { cite, references } = bibliography();
  const draws = settings.scheme === "smith" ? "permutations by Smith's scheme" : "sign flips";
  const methods = [
    sentences(
      `A region of ${countOf(features, "feature")}, picked in ${people(training.subjects)} by the rule ${training.select}, was applied unchanged to ${people(subjects)}.`,
      `Each person's signed mean of the region's ${settings.method === "rank" ? "ranks" : "values"} was related to ${score}${covariates.length ? `, adjusting for ${listOf(covariates, 20)}` : ""}.`,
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
    { label: "Circular, in training", value: training.circularR, tone: "biased" },
    ...(training.heldOutR === undefined
      ? []
      : [{ label: "Held-out, in training", value: training.heldOutR, tone: "neutral" as const }]),
    { label: "This cohort", value: r, ci, tone: "honest" },
  ];
  const blocks: Block[] = [
    {
      kind: "intervals",
      id: "estimates",
      caption:
        "The frozen region's effect in this cohort, with its 95% interval, beside the training cohort's estimates.",
      axis: `Correlation with ${score} (r)`,
      correlation: true,
      rows,
      marks: [],
    },
  ];
  if (new Set(points.score).size > 1) {
    const panel = {
      title: `r = ${formatR(r)}`,
      xAxis: "Region signal",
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
    title: `A frozen region tested on ${score}`,
    headline: headlineOf(result),
    sections: [{ title: "How large the effect is", blocks }],
    ...methodsOf(result),
  };
}
