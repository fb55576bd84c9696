import { those } from "../../../collections.js";
import type { Block, Presentation, Tone } from "../../../report/presentation.js";
import { medianOf } from "../../../stats/sorted.js";
import type { MapSet } from "../../../study/study.js";
import { formatCount, formatR, people, sentences, withSpan } from "../../../wording.js";
import { cleaningMethods, patternMethods } from "../../extract/methods.js";
import { methodsOf } from "../present/methods.js";
import { posteriorCell, trialsEach, verdictOf, withInterval } from "../present/words.js";
import type { Measure, ReliabilityResult } from "../result.js";
import { estimateOf, type Way, waysFor } from "./ways.js";

type Comparison = NonNullable<ReliabilityResult["comparison"]>;

const ROWS_SHOWN = 12;
const PARCELS_DRAWN = 4;
const FEWEST_TO_SCATTER = 6;
const TONES: Record<Way["score"], Tone> = { mean: "neutral", lda: "honest" };

const estimatesOf = (comparison: Comparison, { score, by }: Pick<Way, "score" | "by">) =>
  comparison[score].flatMap((measure) => estimateOf(measure, by) ?? []);

function ofOneParcel([mean, lda]: Measure[]): string[] {
  const icc = ({ icc }: Measure) => (icc ? withInterval(icc.consistency, icc.consistencyCi) : "undefined");
  return those([
    `In ${mean.name}, the ICC is ${icc(mean)} for the mean and ${icc(lda)} for the LDA score.`,
    mean.hierarchical &&
      lda.hierarchical &&
      `With unlimited trials, the mean's reliability ${verdictOf(mean.hierarchical)}; the LDA score's ${verdictOf(lda.hierarchical)}.`,
  ]);
}

function ofManyParcels({ name, settings }: ReliabilityResult, comparison: Comparison): string[] {
  const { mean, lda } = comparison;
  const [ofMean, ofLda] = (["mean", "lda"] as const).map((score) => {
    const estimates = estimatesOf(comparison, { score, by: "icc" });
    const determined = comparison[score].flatMap(({ hierarchical }) =>
      hierarchical?.determined ? [hierarchical.r ?? 0] : [],
    );
    return {
      icc: formatR(medianOf(estimates.map(({ r }) => r))),
      model: determined.length ? `${formatCount(determined.length)} (median ${formatR(medianOf(determined))})` : "none",
    };
  });
  const better = lda.filter(({ icc }, at) => icc && mean[at].icc && icc.consistency > mean[at].icc.consistency).length;
  return those([
    `Over ${name}, the median ICC is ${ofMean.icc} for the parcel mean and ${ofLda.icc} for the LDA score, which is the higher in ${formatCount(better)}.`,
    settings.hierarchical &&
      `The data determine the reliability with unlimited trials in ${ofMean.model} of them for the mean, and in ${ofLda.model} for the LDA score.`,
  ]);
}

function parcelBlocks(comparison: Comparison, ways: Way[]): Block[] {
  const best = (at: number) =>
    Math.max(...ways.slice(0, 2).map(({ score }) => comparison[score][at].icc?.consistency ?? -2));
  const ranked = [...comparison.mean.keys()].sort((a, b) => best(b) - best(a));
  const cell = (at: number, { score, by }: Way) => {
    const { icc, hierarchical } = comparison[score][at];
    return by === "icc" ? withSpan(icc?.consistency, icc?.consistencyCi) : posteriorCell(hierarchical);
  };
  const isOne = ranked.length === 1;
  const rows = ranked.slice(0, PARCELS_DRAWN).flatMap((at) =>
    ways.flatMap(({ score, by, label }) => {
      const measure = comparison[score][at];
      const estimate = estimateOf(measure, by);
      return estimate
        ? { label, note: isOne ? undefined : measure.name, value: estimate.r, ci: estimate.ci, tone: TONES[score] }
        : [];
    }),
  );
  const isCut = ranked.length > PARCELS_DRAWN;
  return those<Block>([
    {
      kind: "table",
      id: "parcels",
      caption: `${isOne ? "The estimates" : "Parcels, most reliable first"}, with 95% intervals. The ICC is for the scores as collected, and is the one to plan with${ways.length > 2 ? "; the model gives what unlimited trials would" : ""}.`,
      columns: [{ label: "Parcel" }, ...ways.map(({ label }) => ({ label, numeric: true }))],
      rows: ranked.map((at) => [comparison.mean[at].name, ...ways.map((way) => cell(at, way))]),
      shown: ROWS_SHOWN,
    },
    rows.length && {
      kind: "intervals",
      correlation: true,
      id: "four-ways",
      caption: isCut
        ? `The ${PARCELS_DRAWN} parcels with the highest ICC, with 95% intervals. Being picked as the best flatters them.`
        : "Each estimate with its 95% interval.",
      axis: "Test-retest reliability",
      rows,
      marks: [],
      detail: !isOne,
    },
    ranked.length >= FEWEST_TO_SCATTER && {
      kind: "scatter",
      id: "estimate-against-uncertainty",
      caption:
        "Each point is a parcel. The lower right is reliable and known to be so; a high estimate with an interval wider than 1 says little.",
      frame: { x: [-1, 1], y: [0, 2] },
      panels: ways.map((way) => {
        const estimates = estimatesOf(comparison, way);
        const [x, y] = [estimates.map(({ r }) => r), estimates.map(({ ci }) => ci[1] - ci[0])];
        return {
          title: way.label,
          xAxis: "Estimate",
          yAxis: "Width of its 95% interval",
          x,
          y,
          tone: TONES[way.score],
        };
      }),
      detail: true,
    },
    {
      kind: "text",
      text: "The mean says how much more active a parcel is in one condition. The LDA score says how distinct the two conditions' patterns are, whichever way each feature goes, so it is a different measure and not only a cleaner one. Its weights never saw the run that they score, or any other session. Some of their own error stays in it even under the model, so with few trials its reliability is understated.",
    },
  ]);
}

function mapBlocks({ space, layers }: MapSet, ways: Way[]): Block[] {
  return ways.map(({ id, label, by }) => ({
    kind: "brain",
    id: id.replace("_", "-"),
    caption: `${label}. Parcels whose 95% interval reaches zero are faded; nothing is corrected for their number.`,
    space,
    values: layers[id].map((value) => value || 0),
    unit: by === "icc" ? "ICC" : "r",
    passed: layers[`${id}_low`].map((limit) => Number(limit > 0)),
    legend: ["Interval above 0", "The rest"],
    largest: 1,
    peaks: [],
  }));
}

export function presentComparison(result: ReliabilityResult, comparison: Comparison, maps?: MapSet): Presentation {
  const { settings, contrast = [], subjects, sessions } = result;
  const { mean, lda, preparation } = comparison;
  const ways = waysFor(settings.hierarchical);
  const { methods, references } = methodsOf({ ...result, regions: [...mean, ...lda] });
  const scoring = sentences(
    preparation && cleaningMethods(preparation, { ...settings, where: undefined }),
    preparation
      ? patternMethods(preparation, true)
      : "Trial patterns were centred on the average of the two condition means in their run.",
    "Each trial was scored in each parcel by its mean, and by its projection on the unit-length weights of a linear discriminant between the two conditions.",
    `The weights were fitted for each person and session on the runs other than the one scored, with the pooled covariance shrunk by ${settings.shrinkage} towards a multiple of the identity.`,
    settings.hierarchical &&
      "Since each run also trained the weights for the others, the scores' variance about their condition means was multiplied for the model by two less the ratio of the held-out to the training effect, kept between one and two.",
  );
  return {
    title: `Reliability of ${contrast.join(" − ")}, as a mean and as a pattern`,
    headline: [
      ...(mean.length > 1 ? ofManyParcels(result, comparison) : ofOneParcel([mean[0], lda[0]])),
      `This rests on ${people(subjects)} in ${sessions.length} sessions of about ${trialsEach(result)} trials.`,
    ],
    sections: [
      { title: "Parcel by parcel", blocks: parcelBlocks(comparison, ways) },
      { title: "Where it is reliable", blocks: maps && mean.length > 1 ? mapBlocks(maps, ways) : [] },
    ],
    methods: [scoring, ...methods],
    references,
  };
}
