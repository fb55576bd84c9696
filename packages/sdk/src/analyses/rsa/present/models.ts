// How well each model fits, alone, against the others, and on the scale of dimensions.

import type { Block, Section } from "../../../report/presentation.js";
import { formatR, pCell, sentences, withSpan } from "../../../wording.js";
import { tableOf } from "../../table-block.js";
import { distanceCorrelation } from "../dimension/law.js";
import type { Dimension, ModelFit, RsaResult } from "../result.js";
import { assumedBy, bestFirst, populationOf, spanCell, symbolOf } from "./words.js";

function fitBlocks(result: RsaResult): Block[] {
  const { subjects, noiseCeiling } = result;
  const models = bestFirst(result.models);
  const symbol = symbolOf(result);
  const figure: Block = {
    kind: "intervals",
    id: "models",
    caption: sentences(
      `Each model's fit, with its 95% interval over ${populationOf(result)}.`,
      noiseCeiling && "Given how far people disagree, the true model would fall between the two lines.",
    ),
    axis: `${subjects > 1 ? "Mean " : ""}${symbol} with the RDM`,
    correlation: true,
    rows: models.map(({ name, r, ci }) => ({ label: name, value: r, ci: ci ?? undefined, tone: "honest" })),
    marks: noiseCeiling
      ? [
          { value: noiseCeiling.lower, label: "Lower ceiling" },
          { value: noiseCeiling.upper, label: "Upper ceiling" },
        ]
      : [],
  };
  const caption = sentences(
    "Each 95% interval names what it lets vary, and so what the result may be extended to.",
    subjects > 1 && "The fit to the mean RDM is higher, since averaging removes noise; the ceiling does not bound it.",
  );
  const table = tableOf("models", caption, models, [
    ["Model", ({ name }) => name, false],
    [symbol, ({ r }) => formatR(r)],
    ["Conditions", ({ intervals }) => spanCell(intervals.conditions)],
    ["People", ({ intervals }) => spanCell(intervals.people)],
    ["Both", ({ intervals }) => spanCell(intervals.both)],
    ["Mantel p", ({ p }) => pCell(p)],
    ["People p", ({ pPeople }) => pCell(pPeople)],
    ["Mean RDM", ({ meanRdmR }) => (meanRdmR === undefined ? undefined : formatR(meanRdmR))],
  ]);
  return [figure, table];
}

function lawFigure({ name, r }: ModelFit, dimension: Dimension): Block {
  const curve = (law: (rho: number) => number) =>
    Array.from({ length: 51 }, (_, at) => ({ x: at / 50, y: law(at / 50) }));
  const isRoot = dimension.formula !== "closed-form";
  const lawOf = (root: boolean) => (rho: number) => (root ? rho * rho : distanceCorrelation(rho, dimension.dimensions));
  const [low, high] = dimension.ci ?? [];
  return {
    kind: "curves",
    id: "square-law",
    caption: `An RDM correlation is about the square of the correlation between dimensions. The point is ${name}, and the vertical lines bound its 95% interval.`,
    xAxis: "Correlation between dimensions",
    yAxis: "Correlation between RDMs",
    series: [
      { label: "Squared distances", tone: "neutral", dashed: !isRoot, points: curve(lawOf(true)) },
      { label: `Euclidean, ${assumedBy(dimension)}`, tone: "neutral", dashed: isRoot, points: curve(lawOf(false)) },
      { label: "This result", tone: "honest", points: [{ x: dimension.r, y: r }] },
    ],
    marks:
      low === undefined || high === undefined ? [] : [low, high].map((value) => ({ value, label: formatR(value) })),
  };
}

function dimensionBlocks(result: RsaResult): Block[] {
  const models = bestFirst(result.models);
  const best = models.find(({ dimension }) => dimension);
  if (!best?.dimension) return [];
  const text =
    "The implied correlation assumes normal dimensions, measured without noise, and it has no sign. Noise lowers it. So does a model that names only some of the dimensions in the data, which the MDS estimate allows for. Near zero the root magnifies chance, so read it with its interval.";
  const root = ({ dimension }: ModelFit) => (dimension?.formula === "closed-form" ? undefined : dimension);
  const closed = ({ dimension }: ModelFit) =>
    dimension?.formula === "closed-form" ? dimension : dimension?.closedForm;
  const cell = (implied?: Pick<Dimension, "r" | "ci">) => implied && withSpan(implied.r, implied.ci);
  const table = tableOf("dimensions", "Implied dimension correlations (95% CI), by the kind of distance.", models, [
    ["Model", ({ name }) => name, false],
    ["RDM r", ({ r }) => formatR(r)],
    ["If squared", (model) => cell(root(model))],
    ["If Euclidean", (model) => cell(closed(model))],
    ["Withheld because", ({ withheld }) => withheld, false],
  ]);
  return [{ kind: "text", text }, { ...table, detail: models.length === 1 }, lawFigure(best, best.dimension)];
}

function contestBlocks(result: RsaResult): Block[] {
  const { models, comparisons, explained } = result;
  const over = `Intervals are over ${populationOf(result)}.`;
  const partials = tableOf(
    "regression",
    `Each model given the others. Together they explain R² = ${formatR(explained ?? 0)}. ${over}`,
    bestFirst(models),
    [
      ["Model", ({ name }) => name, false],
      ["Partial r", ({ partial }) => partial && withSpan(partial.r, partial.ci)],
      ["Mantel p", ({ partial }) => pCell(partial?.p)],
      ["Weight", ({ weight }) => weight && withSpan(weight.beta, weight.ci)],
    ],
  );
  const ordered = comparisons.toSorted((a, b) => (a.p ?? 1) - (b.p ?? 1));
  const pairs = tableOf("comparisons", `The first model's fit less the second's. ${over}`, ordered, [
    ["First", ({ models }) => models[0], false],
    ["Second", ({ models }) => models[1], false],
    ["Difference", ({ difference, ci }) => withSpan(difference, ci)],
    ["p", ({ p }) => pCell(p)],
    ["Holm p", ({ pHolm }) => (comparisons.length > 1 ? pCell(pHolm) : undefined)],
  ]);
  return [...(explained === undefined ? [] : [partials]), ...(comparisons.length ? [{ ...pairs, shown: 10 }] : [])];
}

export const modelSections = (result: RsaResult): Section[] => [
  // A reported r comes from no one's data, and has no fit to show.
  { title: "How well each model fits", blocks: result.subjects && result.models.length ? fitBlocks(result) : [] },
  { title: "What that means for the dimensions", blocks: dimensionBlocks(result) },
  { title: "Model against model", blocks: contestBlocks(result) },
];
