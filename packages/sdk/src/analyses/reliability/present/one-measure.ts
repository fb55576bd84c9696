import { those } from "../../../collections.js";
import type { Block, IntervalsFigure, Section, Tone } from "../../../report/presentation.js";
import { decimal, formatCount, formatR, withSpan } from "../../../wording.js";
import type { Estimate, Posterior, ReliabilityResult } from "../result.js";
import { measureName, needSentence, trialsEach } from "./words.js";

type Row = IntervalsFigure["rows"][number];

const rowOf = (label: string, tone: Tone, note: string, { r, ci }: Partial<Estimate | Posterior> = {}): Row[] =>
  r == null ? [] : [{ label, value: r, ci: ci ?? undefined, tone, note }];

function estimates({ icc, hierarchical, internalConsistency, splitHalf, source }: ReliabilityResult): Block[] {
  const within = icc ? "neutral" : "honest";
  const rows = [
    ...rowOf("ICC, consistency", "honest", "the scores as collected", { r: icc?.consistency, ci: icc?.consistencyCi }),
    ...rowOf("ICC, agreement", "neutral", "a shared shift counts too", { r: icc?.agreement, ci: icc?.agreementCi }),
    ...rowOf("Hierarchical model", "neutral", "with unlimited trials", hierarchical),
    ...rowOf(
      source === "items" ? "Cronbach's alpha" : "Internal consistency",
      within,
      "within one session",
      internalConsistency,
    ),
    ...rowOf("Split-half", "neutral", `odd against even ${source === "items" ? "items" : "trials"}`, splitHalf),
  ];
  const questions =
    "The ICC answers: how well do these scores, with this many trials, repeat? Use it for attenuation and sample sizes. " +
    "The model answers: how stable are the people themselves, once trial noise is gone? No real study has that reliability.";
  const caption = "Reliability, with 95% intervals.";
  return those<Block>([
    rows.length && {
      kind: "intervals",
      correlation: true,
      id: "reliability",
      caption,
      axis: "Reliability",
      rows,
      marks: [],
    },
    hierarchical && { kind: "text", text: questions },
  ]);
}

function formsTable({ icc, sessions }: ReliabilityResult): Block[] {
  if (!icc) return [];
  const forms = [
    ["consistency", "Consistency, ICC(3,1)", "Correlating or planning: a shift that all share does no harm"],
    ["agreement", "Agreement, ICC(2,1)", "The values themselves must repeat, as against a cut-off"],
    ["oneWay", "One-way, ICC(1,1)", "The sessions have no common order"],
  ] as const;
  const labels = ["Form", "One session", `Mean of ${sessions.length}`, "Use it when"];
  return [
    {
      kind: "table",
      id: "icc-forms",
      caption: "The forms of the ICC, with 95% intervals.",
      columns: labels.map((label, at) => ({ label, numeric: at === 1 || at === 2 })),
      rows: forms.map(([form, name, use]) => [
        name,
        withSpan(icc[form], icc[`${form}Ci`]),
        withSpan(icc.ofMean?.[form], icc.ofMean?.[`${form}Ci`]),
        use,
      ]),
    },
  ];
}

function scatter(result: ReliabilityResult): Block[] {
  const { points, sessions, score, settings } = result;
  const axis = (at: number) => (settings.columns ? sessions[at] : `Session ${sessions[at]}`);
  const panels = those([
    points?.[1] && { title: "Test against retest", xAxis: axis(0), yAxis: axis(1), x: points[0], y: points[1] },
    score?.points && {
      title: `Against ${score.name}`,
      xAxis: result.name,
      yAxis: score.name,
      x: score.points.measure,
      y: score.points.score,
    },
  ]).map((panel) => ({ ...panel, tone: "honest" as const }));
  const caption = `Each point is one person${settings.columns ? "" : `: ${measureName(result)}`}.`;
  return panels.length ? [{ kind: "scatter", id: "people", caption, panels }] : [];
}

function projection(result: ReliabilityResult): Block[] {
  if (!result.projection) return [];
  const { of, curve } = result.projection;
  const label = of === "icc" ? "ICC" : "Internal consistency";
  const caption = `The ${of === "icc" ? label : label.toLowerCase()} to expect with other numbers of trials, if further trials are like these, with its 95% interval.`;
  const points = curve.map(({ trials, r, ci }) => ({ x: trials, y: r, ci }));
  return those<Block>([
    { kind: "text", text: needSentence(result) ?? "", detail: Boolean(result.icc) && !result.score },
    {
      kind: "curves",
      id: "projection",
      caption,
      xAxis: "Trials per session",
      yAxis: label,
      logX: true,
      series: [{ label, tone: "honest", points }],
      marks: [{ value: result.trials ?? 0, label: `now: ${trialsEach(result)}` }],
      detail: true,
    },
    {
      kind: "table",
      id: "projection",
      caption,
      columns: [
        { label: "Trials per session", numeric: true },
        { label, numeric: true },
      ],
      rows: curve.map(({ trials, r, ci }) => [formatCount(trials), withSpan(r, ci)]),
    },
  ]);
}

function modelBlocks(
  posterior: Posterior | undefined,
  id: string,
  axis: string,
  plain: { value?: number; label: string },
) {
  if (!posterior) return [];
  const { rhat, ess, worst, draws, df, noiseRatio, histogram, r } = posterior;
  const figure = (value: number) => (value < 100 ? decimal(value, 3) : "over 100");
  const text = those([
    noiseRatio && `Single trials vary ${decimal(noiseRatio, 1)} times as much as people truly differ.`,
    df && `Their noise has ${decimal(df, 1)} degrees of freedom${df < 10 ? ", so its tails are heavy" : ""}.`,
    `After ${formatCount(draws)} draws per chain, the correlation has an R-hat of ${figure(rhat)} and ${formatCount(Math.round(ess))} effective draws;`,
    `the worst of any reported parameter are ${figure(worst.rhat)} and ${formatCount(Math.round(worst.ess))}.`,
  ]).join(" ");
  return those<Block>([
    { kind: "text", text },
    histogram && {
      kind: "histogram",
      id,
      caption:
        "The model's draws of the correlation. With noisy trials their median is pulled towards zero, so read the whole spread.",
      axis,
      edges: histogram.edges,
      series: [{ label: "Posterior draws", counts: histogram.counts, tone: "neutral" }],
      marks: [
        { value: plain.value ?? 0, label: `${plain.label} ${formatR(plain.value ?? 0)}` },
        { value: r ?? 0, label: `median ${formatR(r ?? 0)}` },
      ],
      detail: true,
    },
  ]);
}

function withScore({ score }: ReliabilityResult): Block[] {
  if (!score) return [];
  const rows = [
    ...rowOf("As measured", "honest", "what a study like this can see", score.observed),
    ...rowOf("Hierarchical model", "neutral", "with trial noise removed", score.hierarchical),
  ];
  const axis = `Correlation with ${score.name}`;
  const caption = `${axis}, with 95% intervals. Noise in ${score.name} itself is not removed.`;
  return [
    { kind: "intervals", correlation: true, id: "score", caption, axis, rows, marks: [] },
    ...modelBlocks(score.hierarchical, "score-posterior", axis, { value: score.observed.r, label: "as measured" }),
  ];
}

export function oneMeasureSections(result: ReliabilityResult): Section[] {
  const plain = { value: result.icc?.consistency, label: "ICC" };
  return [
    { title: "How reliable it is", blocks: [...estimates(result), ...formsTable(result)] },
    { title: "Person by person", blocks: scatter(result), detail: true },
    { title: "More or fewer trials", blocks: projection(result) },
    {
      title: "The hierarchical model",
      blocks: modelBlocks(result.hierarchical, "posterior", "Test-retest correlation", plain),
    },
    { title: `Against ${result.score?.name}`, blocks: withScore(result) },
  ];
}
