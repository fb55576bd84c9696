import type { Block, IntervalsFigure, Presentation } from "../../../report/presentation.js";
import { meanOf, sdOf } from "../../../stats/linear.js";
import { decimal, formatCount, formatP, formatR, inUnits, span } from "../../../wording.js";
import { AS_WELL } from "../../decode/global-signal.js";
import { droppedBlocks } from "../../decode/present/dropped.js";
import { confusionTable } from "../../decode/present/performance.js";
import { formatAccuracy } from "../../decode/present/words.js";
import type { ApplyResult } from "../result.js";
import { methodsOf } from "./methods.js";
import { cohortOf, nameOf } from "./words.js";

type Correlated = ApplyResult & Required<Pick<ApplyResult, "r" | "ci" | "p" | "score" | "points">>;

const isCorrelated = (result: ApplyResult): result is Correlated => result.r !== undefined;
const pText = (p: number | null) => (p === null ? "" : `, p ${formatP(p)}`);

function globalSentence({ r, ci, expression }: Correlated): string[] {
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

/** A model holds no ids, but only its own cohort gives back its circular r to six decimals. */
const isTrainingCohort = ({ training, subjects, r }: ApplyResult): boolean =>
  training?.subjects === subjects && Math.abs(Number(r) - Number(training.circularR)) < 1e-6;

function effectSentences(result: Correlated): string[] {
  const { r, ci, p, d, dCi, score } = result;
  const size =
    d === undefined || !dCi
      ? `r = ${formatR(r)} (95% CI ${span(ci)}`
      : `d = ${decimal(d)} (95% CI ${span(dCi, decimal)}`;
  const verdict = isTrainingCohort(result)
    ? "That is the circular r of the training cohort, so these are the same maps, and it confirms nothing."
    : ci[0] > 0
      ? "The effect is in the predicted direction."
      : ci[1] < 0
        ? "The effect is opposite to the one predicted."
        : "This cohort does not confirm the effect.";
  return [
    `In ${cohortOf(result)}, the ${nameOf(result)} gives ${size}${pText(p)}) for ${score}.`,
    verdict,
    ...globalSentence(result),
  ];
}

function headlineOf(result: ApplyResult): string[] {
  const { settings, classes, source, score } = result;
  if (!settings.test) {
    const more = source === "weights" ? " Give --score to set the scores against a column." : "";
    return [
      `The ${nameOf(result)} ${classes ? "classed" : "scored"} ${cohortOf(result)}.`,
      `Nothing was tested.${more}`,
    ];
  }
  const test = classes?.test;
  const subject = isCorrelated(result) ? "It" : `In ${cohortOf(result)}, the ${nameOf(result)}`;
  return [
    ...(isCorrelated(result) ? effectSentences(result) : []),
    ...(test
      ? [
          `${subject} predicts ${score} with a balanced accuracy of ${formatAccuracy(test.accuracy)} (95% CI ${span(test.ci, formatAccuracy)}${pText(test.p)}), where chance is ${formatAccuracy(test.chance)}.`,
        ]
      : []),
    ...(isTrainingCohort(result)
      ? []
      : [
          `If none of these maps helped to ${source ? "make the weights" : "choose the region"}, this estimate has no selection bias.`,
        ]),
  ];
}

function effectBlocks(result: Correlated): Block[] {
  const { r, ci, training, score, points } = result;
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
    blocks.push({ kind: "scatter", id: "scatter", caption: "One point per map.", panels: [panel], detail: true });
  }
  return blocks;
}

function classBlocks({ classes }: ApplyResult): Block[] {
  if (!classes) return [];
  const { names, chosen, test } = classes;
  if (test)
    return [confusionTable(names, test.confusion, "Maps by their true class (rows) and the class chosen (columns).")];
  const columns = [{ label: "Class" }, { label: "Maps", numeric: true }];
  const rows = names.map((name, own) => [name, formatCount(chosen.filter((each) => each === own).length)]);
  return [{ kind: "table", id: "classes", caption: "How often each class was chosen.", columns, rows }];
}

function scoreBlocks({ settings, scores }: ApplyResult): Block[] {
  if (settings.test) return [];
  const columns = [{ label: "Score" }, ...["Maps", "Mean", "SD"].map((label) => ({ label, numeric: true }))];
  const rows = scores.map(({ name, values }) => {
    const known = Float64Array.from(values.filter((value) => value !== null));
    const sd = known.length > 1 ? inUnits(sdOf(known)) : "";
    return [name, formatCount(known.length), known.length ? inUnits(meanOf(known)) : "", sd];
  });
  return [{ kind: "table", id: "scores", caption: "Each score, over the maps that it is defined for.", columns, rows }];
}

export function present(result: ApplyResult): Presentation {
  const sections = [
    { title: "How large the effect is", blocks: isCorrelated(result) ? effectBlocks(result) : [] },
    { title: "Classes", blocks: classBlocks(result) },
    { title: "Scores", blocks: scoreBlocks(result) },
    { title: "Left out", blocks: droppedBlocks(result) },
  ];
  return {
    title: `A ${nameOf(result)} ${result.score === undefined ? "applied to new maps" : `tested on ${result.score}`}`,
    headline: headlineOf(result),
    sections: sections.filter(({ blocks }) => blocks.length),
    ...methodsOf(result),
  };
}
