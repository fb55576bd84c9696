import type { Block, Tone } from "../../../report/presentation.js";
import { placeName } from "../../../study/place-name.js";
import { capitalised, decimal, formatPercent, formatR, pCell, sentences, span } from "../../../wording.js";
import { measuredText } from "./reliability.js";
import { remedyTexts } from "./remedies.js";
import {
  type Estimate,
  globalName,
  nullData,
  ruleOf,
  type Scored,
  sizeOf,
  sizeWithInterval,
  symbolOf,
} from "./words.js";

interface Row extends Estimate {
  label: string;
  tone: Tone;
  p?: number | null;
  /** What it estimates, in a few words. */
  note: string;
}

function rowsOf(scored: Scored): Row[] {
  const { circular, shuffled, heldOut, global, peak, roi, localiser, otherRuns } = scored.effect;
  const rows: Row[] = [];
  const add = (estimate: Estimate | undefined, label: string, tone: Tone, note: string) =>
    estimate && rows.push({ ...estimate, label, tone, note });
  add(circular, "Circular", "biased", "chosen and measured in the same people");
  add(shuffled, "Shuffled", "noise", `the same, on ${nullData(scored)}`);
  add(otherRuns, "Other runs", "biased", "the same people again: still partly circular");
  add(heldOut, "Held-out", "honest", "a region chosen this way, in new people");
  add(
    heldOut?.disattenuated,
    "Disattenuated",
    "neutral",
    `held-out, ${scored.result.reliability ? "with error-free measures" : "assuming the given reliabilities"}`,
  );
  add(peak, "Peak, as found", "biased", `the strongest ${scored.result.featureKind}, inflated by the search`);
  add(peak.corrected, "Peak, corrected", "honest", "the peak, without the winner's curse");
  add(roi, "Region of interest", "honest", "a region chosen beforehand");
  add(localiser, "Localiser", "honest", "each person's own region, blind to the score");
  if (global) {
    const label = global.measure === "volume" ? "Lesion volume" : "Global mean";
    add(global, label, "neutral", "the whole map, with no region chosen");
    add(global.heldOutGiven, "Held-out, adjusted", "neutral", `held-out, given the ${label.toLowerCase()}`);
  }
  return rows;
}

function figureAndTable(scored: Scored): Block[] {
  const { result, effect, suffix } = scored;
  const rows = rowsOf(scored);
  const hasD = rows.some((row) => row.d !== undefined);
  const drawn = hasD
    ? rows.flatMap(({ label, tone, note, d, dCi }) =>
        d === undefined ? [] : [{ label, tone, note, value: d, ci: dCi }],
      )
    : rows.map(({ label, tone, note, r, ci }) => ({ label, tone, note, value: r, ci }));
  const shuffledBar = drawn.some((row) => row.label === "Shuffled" && row.ci);
  const ceiling = hasD ? undefined : result.ceiling;
  const intervals = `are 95% CIs${effect.shuffled && (shuffledBar || hasD) ? "; for the shuffled row, the middle 95% of the draws" : ""}.`;
  return [
    {
      kind: "intervals",
      id: `estimates${suffix}`,
      caption: sentences(
        effect.heldOut ? "The effect, estimated with and without selection bias." : "The effect as found.",
        `Bars ${shuffledBar ? intervals : "are 95% CIs."}`,
        effect.circular && "A region's signal is signed so that positive means the direction found when choosing it.",
        ceiling !== undefined &&
          `The ceiling ${result.reliability ? "is an estimate too" : "assumes the given reliabilities"}.`,
      ),
      axis: hasD
        ? "Cohen's d"
        : `${effect.model.test === "f" ? "Multiple correlation" : "Correlation"} with ${effect.score} (${symbolOf(effect)})`,
      correlation: !hasD,
      rows: drawn,
      marks: ceiling === undefined ? [] : [{ value: ceiling, label: "Reliability ceiling" }],
    },
    {
      kind: "table",
      id: `estimates${suffix}`,
      detail: true,
      caption: `The estimates in numbers. Intervals ${intervals}`,
      columns: [
        { label: "Estimate" },
        ...[symbolOf(effect), "Interval", ...(hasD ? ["d", "Interval of d"] : []), "p"].map((label) => ({
          label,
          numeric: true,
        })),
        { label: "What it estimates" },
      ],
      rows: rows.map(({ label, r, ci, d, dCi, p, note }) => [
        label,
        formatR(r),
        ci ? span(ci) : "",
        ...(hasD ? [d === undefined ? "" : decimal(d), dCi ? span(dCi, decimal) : ""] : []),
        pCell(p),
        capitalised(note),
      ]),
    },
  ];
}

function circularText(scored: Scored): string | undefined {
  const { result, effect } = scored;
  const { circular, shuffled } = effect;
  if (!circular) return undefined;
  const region = circular.fallback
    ? `there were no ${ruleOf(result)}, so this is the single strongest ${result.featureKind}`
    : `the mean signal of ${ruleOf(result, circular.features)}, chosen and measured in the same people`;
  return sentences(
    `Circular, ${sizeOf(effect, circular)}: ${region}. Selection inflates it, so do not report it as an effect size.`,
    effect.peak.r < 0 && "Negative effects enter it with their sign reversed, so it is positive either way.",
    shuffled &&
      `With no effect at all, ${nullData(scored)} give ${sizeOf(effect, shuffled)} on average by the same procedure.`,
    shuffled && shuffled.r > circular.r && "Chance can outdo a real effect here, so this comparison is not a test.",
  );
}

function heldOutText({ result, effect }: Scored): string | undefined {
  const { heldOut } = effect;
  if (!heldOut) return undefined;
  const { r, p, ci, trainingShare, fallbackShare } = heldOut;
  const significant = p !== null && p <= result.settings.alpha;
  return sentences(
    `Held-out, ${sizeWithInterval(effect, heldOut, p)}: the effect to expect in new people from a region chosen by the same rule in ${formatPercent(trainingShare)} of this sample.`,
    "It includes the cost of choosing badly, so it does not bound the strongest true effect.",
    r < 0 && "A negative value is no evidence of a reversed effect.",
    p === null && "It was not tested, and the interval does not stand in for a test.",
    p !== null &&
      significant !== ci[0] > 0 &&
      `The interval is approximate: the p decides, and the effect is ${significant ? "" : "not "}significant.`,
    p !== null && result.otherScores.length > 0 && "This p is not corrected for the number of scores.",
    fallbackShare > 0 &&
      `In ${formatPercent(fallbackShare)} of the folds nothing met the rule, and the single strongest ${result.featureKind} was used.`,
  );
}

function correctedText({ effect }: Scored): string | undefined {
  const { peak } = effect;
  return (
    peak.corrected &&
    `Corrected, ${sizeWithInterval(effect, peak.corrected)}: the population effect at the peak, ${placeName(peak)}, shrunk to allow for its having been picked as the strongest (the winner's curse).`
  );
}

function ceilingText({ result, effect }: Scored): string | undefined {
  const { ceiling, settings, reliability } = result;
  if (reliability) return measuredText(result, reliability);
  if (ceiling === undefined) return undefined;
  const disattenuated = effect.heldOut?.disattenuated;
  const [score, brain] = (settings.reliability ?? []).map((value) => formatR(value));
  return sentences(
    `Assuming reliabilities of ${score} for the score and ${brain} for the region's pooled signal, the population r cannot exceed ${formatR(ceiling)}.`,
    effect.circular && effect.circular.r > ceiling && "The circular r is above that ceiling.",
    disattenuated &&
      `On the same assumption, error-free measures would give a held-out ${sizeWithInterval(effect, disattenuated)}.`,
    disattenuated?.beyondOne &&
      "Values beyond ±1 mean that the estimate is noisy or the reliabilities are set too low.",
  );
}

function globalText({ effect }: Scored): string | undefined {
  const { global } = effect;
  if (!global) return undefined;
  const given = global.heldOutGiven;
  return sentences(
    `With no region chosen, ${globalName(global)} gives ${sizeWithInterval(effect, global, global.p)}.`,
    given &&
      effect.heldOut &&
      `Adjusted for it, the held-out r of ${formatR(effect.heldOut.r)} becomes ${formatR(given.r)} (95% CI ${span(given.ci)}).`,
  );
}

/** The estimates side by side, then what each one means. */
export function estimateBlocks(scored: Scored): Block[] {
  const [figure, table] = figureAndTable(scored);
  const texts = [
    ...[circularText, heldOutText, correctedText].map((say) => say(scored)),
    ...remedyTexts(scored),
    ...[ceilingText, globalText].map((say) => say(scored)),
  ].filter((text) => text !== undefined);
  // An F test may have only its peak, which is described with the map.
  if (rowsOf(scored).length < 2) return [];
  return [
    figure,
    ...texts.map((text): Block => ({ kind: "text", text, lead: /^[A-Z][a-z -]+(?=, [rRd] = )/.exec(text)?.[0] })),
    table,
  ];
}
