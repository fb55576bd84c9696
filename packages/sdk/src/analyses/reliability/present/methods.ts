import { those } from "../../../collections.js";
import { withReferences } from "../../../references.js";
import type { Presentation } from "../../../report/presentation.js";
import { withoutIds } from "../../../study/people/where-words.js";
import { countOf, formatCount, listOf, people, sentences } from "../../../wording.js";
import { warmUpFor } from "../model/chains.js";
import { LARGEST_RHAT, SMALLEST_ESS } from "../model/sample.js";
import type { Posterior, ReliabilityResult } from "../result.js";
import { measureName, trialsEach } from "./words.js";

function dataParagraph(result: ReliabilityResult): string {
  const { source, sessions, subjects, dropped, settings, trials, icc, name, regions, maps, contrast } = result;
  const measures = regions ?? [result];
  return sentences(
    `Reliability was assessed with truer ${result.version} in ${people(subjects)}${sessions.length > 1 ? ` over ${countOf(sessions.length, "session")}` : ""}.`,
    settings.where && `Only rows with ${withoutIds(settings.where, settings.subject)} were kept.`,
    dropped.length && `A further ${formatCount(dropped.length)} had incomplete data.`,
    trials &&
      `Each person's score${regions ? ` in each of ${name}` : ""} was ${measureName(result)}${contrast ? ", a difference of means" : ""}, from ${trialsEach(result)} trials per session on average.`,
    settings.smooth && `The maps were smoothed by a Gaussian of ${settings.smooth} mm FWHM.`,
    icc &&
      `Test-retest reliability was the two-way consistency intraclass correlation of a single session, ICC(3,1) (Shrout & Fleiss, 1979), with its 95% interval from the F distribution (McGraw & Wong, 1996)${maps ? `, at each of ${name}${regions ? " and for the mean of each region" : ""}` : ""}.`,
    source === "items" &&
      `Internal consistency was the alpha of ${countOf(settings.items?.length ?? 0, "item")} (Cronbach, 1951), with its interval from the F distribution.`,
    settings.reverse?.length && `Scoring was reversed for ${listOf(settings.reverse, Number.POSITIVE_INFINITY)}.`,
    source === "trials" &&
      `Internal consistency${icc ? " in the first session" : ""} was one minus the ratio of the mean squared standard error of a score to the variance of the scores.`,
    measures.some(({ splitHalf }) => splitHalf) &&
      `Split-half reliability was the consistency ICC of the mean of two halves, odd and even ${source === "items" ? "items" : "trials"}.`,
  );
}

function modelParagraph(result: ReliabilityResult, posteriors: Posterior[]): string {
  const { settings, contrast } = result;
  const measures = result.regions ?? [result];
  const score = measures.find((measure) => measure.score?.hierarchical)?.score;
  const own = contrast ? "baseline and effect" : "mean";
  const draws = posteriors.map((posterior) => posterior.draws);
  const [fewest, most] = [draws.reduce((a, b) => Math.min(a, b)), draws.reduce((a, b) => Math.max(a, b))];
  const noises = new Set(
    posteriors.map(
      ({ noise, equalNoise }) =>
        `${noise === "student" ? "Student-t" : "normal"} with ${equalNoise ? "one scale for everyone" : "a log-normal scale for each person and session"}`,
    ),
  );
  return sentences(
    `Single trials were fitted by a hierarchical Bayesian model (Rouder & Haaf, 2019; Chen et al., 2021) in which each person had their own ${own}.`,
    measures.some(({ hierarchical }) => hierarchical) &&
      "These were bivariate normal across the two sessions, and that correlation is the reliability free of trial noise.",
    score &&
      `For the correlation with ${score.name}, trials of all sessions were pooled, and the true ${contrast ? "effect" : "mean"} and ${score.name} were bivariate normal.`,
    `Trial noise was ${[...noises].join(", or where trials were tied, ")}.`,
    `With trials standardised by their pooled SD, priors were uniform on correlations and half-t(3) on between-person SDs (scale ${contrast ? "1 for effects and 2.5 for baselines" : "2.5"})${posteriors.some(({ noise }) => noise === "student") ? ", and gamma(2, 0.1) on the degrees of freedom above 2" : ""}.`,
    `A blocked Gibbs sampler ran ${settings.chains} chains of ${formatCount(fewest)} draws after ${formatCount(warmUpFor(fewest))} of warm-up${most > fewest ? `, lengthened up to ${formatCount(most)} where needed` : ""} (seed ${settings.seed}).`,
    `An estimate was reported only if rank-normalised R-hat was at most ${LARGEST_RHAT} and the effective sample size at least ${SMALLEST_ESS} (Vehtari et al., 2021); it is the posterior median, with the central 95% interval.`,
  );
}

export function methodsOf(result: ReliabilityResult): Pick<Presentation, "methods" | "references"> {
  const posteriors = (result.regions ?? [result]).flatMap(({ hierarchical, score }) =>
    those([hierarchical, score?.hierarchical]),
  );
  const methods = those([dataParagraph(result), posteriors.length && modelParagraph(result, posteriors)]);
  return withReferences(methods);
}
