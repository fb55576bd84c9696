// Convergence of several chains of one parameter, after Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).

import { normalUpperQuantile } from "../../../stats/distributions.js";
import { quantileOf } from "../../../stats/intervals.js";
import { dot, joined, meanOf, squaresOf } from "../../../stats/linear.js";
import { lowerBound } from "../../../stats/sorted.js";

export interface Diagnostics {
  rhat: number;
  ess: number;
}

type Chains = readonly Float64Array[];

/** Chains that remember further back than this fail by a wide margin, so the exact figure is of no use. */
const LONGEST_LAG = 1000;

let scoreTable = new Float64Array();

/** Blom's normal score of each rank. Every region asks for the same table, so the last is kept. */
function scoresOfRanks(count: number): Float64Array {
  if (scoreTable.length !== count) {
    scoreTable = new Float64Array(count).map((_, rank) => -normalUpperQuantile((rank + 0.625) / (count + 0.25)));
  }
  return scoreTable;
}

function normalScores(chains: Chains, sorted: Float64Array): Chains {
  const scores = scoresOfRanks(sorted.length);
  return chains.map((chain) => chain.map((value) => scores[lowerBound(sorted, value)]));
}

function halves(chains: Chains): Chains {
  const length = chains[0].length >> 1;
  return chains.flatMap((chain) => [chain.subarray(0, length), chain.subarray(chain.length - length)]);
}

function variancesOf(chains: Chains) {
  const { length } = chains[0];
  const means = chains.map(meanOf);
  const offsets = chains.map((chain, index) => chain.map((value) => value - means[index]));
  const covariance = (lag: number) => meanOf(offsets.map((chain) => dot(chain.subarray(lag), chain))) / length;
  const between = squaresOf(means) / (chains.length - 1);
  const own = covariance(0);
  return { covariance, within: (own * length) / (length - 1), total: own + between };
}

type Variances = ReturnType<typeof variancesOf>;

/** Chains that never move count as far apart. */
const rhatOf = ({ within, total }: Variances): number => (within > 0 ? Math.sqrt(total / within) : Number.MAX_VALUE);

/** By Geyer's initial monotone sequence. */
function essOf(chains: Chains, { covariance, within, total }: Variances): number {
  if (!(within > 0)) return 0;
  const { length } = chains[0];
  const correlation = (lag: number) => (lag ? 1 - (within - covariance(lag)) / total : 1);
  let [sum, pair] = [0, Infinity];
  for (let lag = 0; lag + 1 < Math.min(length, LONGEST_LAG); lag += 2) {
    pair = Math.min(pair, correlation(lag) + correlation(lag + 1));
    if (pair < 0) break;
    sum += pair;
  }
  const draws = chains.length * length;
  return draws / Math.max(2 * sum - 1, 1 / Math.log10(draws));
}

/** Bulk effective sample size, and the larger R-hat of the draws and of their distances from the median. */
export function diagnose(whole: Chains): Diagnostics {
  const chains = halves(whole);
  const sorted = joined(chains).sort();
  if (!Number.isFinite(sorted[0] + sorted[sorted.length - 1])) return { rhat: Number.MAX_VALUE, ess: 0 };
  const median = quantileOf(sorted, 0.5);
  const folded = chains.map((chain) => chain.map((value) => Math.abs(value - median)));
  const bulk = variancesOf(normalScores(chains, sorted));
  const spread = variancesOf(normalScores(folded, joined(folded).sort()));
  return { rhat: Math.max(rhatOf(bulk), rhatOf(spread)), ess: essOf(chains, bulk) };
}

/** The effective sample size behind the limits of an interval. */
export function tailEss(whole: Chains): number {
  const chains = halves(whole);
  const sorted = joined(chains).sort();
  const sizes = [0.05, 0.95].map((share) => {
    const limit = quantileOf(sorted, share);
    return essOf(chains, variancesOf(chains.map((chain) => chain.map((value) => Number(value <= limit)))));
  });
  return Math.min(...sizes);
}
