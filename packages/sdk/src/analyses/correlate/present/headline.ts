import { placeName } from "../../../study/place-name.js";
import { capitalised, countOf, formatCount, formatP, formatR, listOf, people, sentences } from "../../../wording.js";
import type { CorrelateResult, Effect } from "../result.js";
import { remedySentence } from "./remedies.js";
import {
  boundOf,
  CORRECTION_NAMES,
  definingCorrection,
  featureCount,
  globalName,
  mostInfluential,
  nullData,
  relationOf,
  type Scored,
  scoresOf,
  sizeOf,
  sizeWithInterval,
  symbolOf,
} from "./words.js";

const survives = ({ effect }: Scored): boolean => effect.corrections.some(({ survivors }) => survivors > 0);

const smallest = ({ method, smallestP }: Effect["corrections"][number]) =>
  `${method === "fdr" ? "q" : "corrected p"} ${formatP(smallestP)}`;

function nothingFound(scored: Scored, searched: string): string {
  const { result, effect } = scored;
  const { peak, peakBound, corrections } = effect;
  const [best] = corrections.toSorted((a, b) => a.smallestP - b.smallestP);
  const bound = peakBound === undefined ? "" : `; ${boundOf(result, peakBound)}`;
  return `No ${relationOf(effect)} survives correction across ${searched} (peak ${sizeOf(effect, peak)}, ${corrections.length > 1 ? "smallest " : ""}${smallest(best)})${bound}.`;
}

/** Whether anything was found, where, and how large it is or could be. */
function findingSentence(scored: Scored): string {
  const { result, effect } = scored;
  const { peak, corrections, clusters } = effect;
  const [features, sample] = [featureCount(result, result.features), people(result.subjects)];
  const defining = definingCorrection(scored);
  if (!corrections.length) {
    return `No corrected test was run: across ${features} in ${sample}, the strongest ${relationOf(effect)} is ${sizeOf(effect, peak)}, at ${placeName(peak)}, and the search inflates it.`;
  }
  const leading = [defining, ...corrections].find((correction) => correction?.survivors);
  if (!leading) return nothingFound(scored, `${features} in ${sample}`);
  const found = clusters.filter((cluster) => cluster.survives);
  const grouped = found.length > 0 && found.length < leading.survivors;
  const extent = `${formatCount(leading.survivors)} of ${features}${grouped ? `, in ${countOf(found.length, "cluster")}` : ""}`;
  const missed = corrections.filter(({ survivors }) => !survivors).map(({ method }) => CORRECTION_NAMES[method]);
  const by = corrections.length > 1 ? ` by ${CORRECTION_NAMES[leading.method]}` : "";
  const others = missed.length ? `; nothing survives by ${missed.join(" or ")}` : "";
  // A spatial correction can pass a cluster and fail the largest single value.
  const best = found.map((cluster) => cluster.peak).sort((a, b) => Math.abs(b.t) - Math.abs(a.t))[0] ?? peak;
  const size = best.corrected
    ? `${sizeOf(effect, best)}, or ${sizeWithInterval(effect, { ...best.corrected, d: undefined })} without the winner's curse${best.corrected.d === undefined ? "" : `, which is ${sizeOf(effect, best.corrected)}`}`
    : `${sizeOf(effect, best)}, which the search inflates`;
  return `In ${sample}, the ${relationOf(effect)} survives correction${by} at ${extent} (${leading.survivors > 1 ? "smallest " : ""}${smallest(leading)}${others}); the peak, ${placeName(best)}, has ${size}.`;
}

/** The circular estimate against the held-out one. The p, not the interval, gives the verdict. */
function sizeSentence(scored: Scored): string | undefined {
  const { result, effect } = scored;
  const { circular, shuffled, heldOut } = effect;
  const chance = shuffled ? ` (${nullData(scored)} give ${sizeOf(effect, shuffled)})` : "";
  const usual =
    circular && `A region chosen and measured in the same people gives ${sizeOf(effect, circular)}${chance}`;
  if (!heldOut) return usual && `${usual}, which is circular and overstates the effect.`;
  const verdict =
    heldOut.p === null || (heldOut.p <= result.settings.alpha && heldOut.r > 0)
      ? ""
      : ", which is no evidence that it holds in new people";
  const honest = `in held-out people the effect is ${sizeWithInterval(effect, heldOut, heldOut.p)}${verdict}.`;
  return usual ? `${usual}; ${honest}` : capitalised(honest);
}

function globalSentence({ effect }: Scored): string | undefined {
  const { global } = effect;
  if (!global?.explains) return undefined;
  const left = global.heldOutGiven
    ? `, and adjusting for it leaves a held-out ${sizeWithInterval(effect, global.heldOutGiven)}`
    : "";
  return `${capitalised(globalName(global))} explains this effect, so it need not be specific to the region: alone it gives r = ${formatR(global.r)}${left}.`;
}

/** A change in r that would alter what a reader concludes. */
const LARGE_INFLUENCE = 0.2;

function influenceSentence({ effect }: Scored): string | undefined {
  const most = mostInfluential(effect);
  if (!most || Math.abs(most.rWithout - effect.peak.r) < LARGE_INFLUENCE) return undefined;
  return `One person weighs heavily on this: without them, the strongest ${symbolOf(effect)} of ${formatR(effect.peak.r)} is ${formatR(most.rWithout)}.`;
}

/** Every score in one sentence, so that the first is not mistaken for the whole answer. */
function tally(scores: Scored[]): string {
  const names = (chosen: Scored[]) => listOf(chosen.map(({ effect }) => effect.score));
  const [found, missed] = [scores.filter(survives), scores.filter((scored) => !survives(scored))];
  const explained = scores.filter(({ effect }) => effect.global?.explains);
  const global = explained[0]?.effect.global;
  const outcome = !scores[0].effect.corrections.length
    ? `${names(scores)} were analysed`
    : !found.length
      ? `none has an effect that survives correction (${names(missed)})`
      : `${names(found)} ${found.length > 1 ? "have effects that survive" : "has an effect that survives"} correction${missed.length ? `; ${names(missed)} ${missed.length > 1 ? "do" : "does"} not` : ""}`;
  return `Of the ${scores.length} scores, ${outcome}${global ? `; ${globalName(global)} explains the held-out effect of ${names(explained)}` : ""}.`;
}

export const summaryOf = (scored: Scored): string[] =>
  [
    findingSentence(scored),
    sizeSentence(scored),
    sentences(influenceSentence(scored), globalSentence(scored), remedySentence(scored)),
  ].filter((text): text is string => Boolean(text));

export function headline(result: CorrelateResult): string[] {
  const scores = scoresOf(result);
  if (scores.length === 1) return summaryOf(scores[0]);
  const lead = scores.find(survives) ?? scores[0];
  return [tally(scores), findingSentence(lead), sizeSentence(lead)].filter((text) => text !== undefined);
}
