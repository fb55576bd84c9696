import { those } from "../../../collections.js";
import type { Block, Section } from "../../../report/presentation.js";
import type { MapSet } from "../../../study/study.js";
import { capitalised, formatCount, formatR, withSpan } from "../../../wording.js";
import type { Measure, ReliabilityResult } from "../result.js";
import { featuresName, posteriorCell } from "./words.js";

const ROWS_SHOWN = 20;

const COLUMNS: Record<string, (measure: Measure) => string> = {
  ICC: ({ icc }) => withSpan(icc?.consistency, icc?.consistencyCi),
  Agreement: ({ icc }) => withSpan(icc?.agreement),
  "Unlimited trials": ({ hierarchical }) => posteriorCell(hierarchical),
  "Within a session": ({ icc, internalConsistency }) =>
    withSpan(internalConsistency?.r, icc ? null : internalConsistency?.ci),
  "With the score": ({ score }) => withSpan(score?.observed.r, score?.observed.ci),
  "The same, without trial noise": ({ score }) => posteriorCell(score?.hierarchical),
  Size: ({ features }) => (features ? formatCount(features) : ""),
  "Median inside": ({ featureMedian }) => withSpan(featureMedian),
};

const leadOf = ({ icc, internalConsistency }: Measure) =>
  icc
    ? { value: icc.consistency, ci: icc.consistencyCi }
    : { value: internalConsistency?.r ?? -1, ci: internalConsistency?.ci };

function againstIcc(regions: readonly Measure[]): Block | undefined {
  const fitted = regions.flatMap(({ icc, hierarchical }) =>
    icc && hierarchical?.ci
      ? { icc: icc.consistency, r: hierarchical.r ?? 0, width: hierarchical.ci[1] - hierarchical.ci[0] }
      : [],
  );
  if (fitted.length < 3) return undefined;
  const [icc, r, width] = (["icc", "r", "width"] as const).map((key) => fitted.map((each) => each[key]));
  const model = "Model's correlation";
  return {
    kind: "scatter",
    id: "model-against-icc",
    frame: {},
    caption:
      "Each point is a region. An interval wider than 1 means that the data do not determine the model's correlation.",
    panels: [
      { title: "With and without trial noise", xAxis: "ICC", yAxis: model, x: icc, y: r, tone: "honest" },
      {
        title: "Estimate against uncertainty",
        xAxis: model,
        yAxis: "Width of its 95% interval",
        x: r,
        y: width,
        tone: "neutral",
      },
    ],
    detail: true,
  };
}

export function regionSection({ regions = [], sessions, maps }: ReliabilityResult): Section {
  const ranked = regions.toSorted((a, b) => leadOf(b).value - leadOf(a).value);
  const used = Object.entries(COLUMNS).filter(([, read]) => regions.some(read));
  const axis = sessions.length > 1 ? "ICC" : "Internal consistency";
  const rows = ranked
    .filter((region) => leadOf(region).ci)
    .slice(0, ROWS_SHOWN)
    .map((region) => ({ label: region.name, ...leadOf(region), tone: "honest" as const }));
  const which = rows.length < regions.length ? `The ${rows.length} most reliable regions` : "Each region";
  const explained = maps
    ? "The ICC is that of the region's mean; the median inside is that of its parts, each on its own."
    : "The ICC is for the scores as collected, and is the one to plan with; unlimited trials show how stable the people themselves are.";
  const blocks = those<Block>([
    rows.length && {
      kind: "intervals",
      correlation: true,
      id: "regions",
      caption: `${which}, with 95% intervals.`,
      axis,
      rows,
      marks: [],
      detail: true,
    },
    regions.length && {
      kind: "table",
      id: "regions",
      caption: `Regions, most reliable first, with 95% intervals.${sessions.length > 1 ? ` ${explained}` : ""}`,
      columns: [{ label: "Region" }, ...used.map(([label]) => ({ label, numeric: true }))],
      rows: ranked.map((region) => [region.name, ...used.map(([, read]) => read(region))]),
      shown: ROWS_SHOWN,
    },
    againstIcc(regions),
  ]);
  return { title: "Region by region", blocks };
}

export function mapSection(result: ReliabilityResult, set?: MapSet): Section {
  const { maps, icc } = result;
  const features = featuresName(result);
  const blocks = those<Block>([
    set && {
      kind: "brain",
      id: "icc-map",
      caption: `The consistency ICC. ${capitalised(features)} whose 95% interval reaches zero are faded; nothing is corrected for their number.`,
      space: set.space,
      values: set.layers.consistency,
      unit: "ICC",
      passed: set.layers.low.map((limit) => Number(limit > 0)),
      legend: ["Interval above zero", "Interval reaches zero"],
      peaks: [],
    },
    maps && {
      kind: "histogram",
      id: "icc-histogram",
      caption: `The consistency ICC of all ${features}. Sampling error makes them spread more than the true values do.`,
      axis: "ICC",
      edges: maps.histogram.edges,
      series: [{ label: capitalised(features), counts: maps.histogram.counts, tone: "honest" }],
      marks: icc ? [{ value: icc.consistency, label: `median ${formatR(icc.consistency)}` }] : [],
    },
    maps && {
      kind: "text",
      text: `A mean over many ${features} is usually more reliable than any one of them. For the reliability of the region that a search picks, give these maps to correlate with --retest.`,
    },
  ]);
  return { title: "Where it is reliable", blocks };
}
