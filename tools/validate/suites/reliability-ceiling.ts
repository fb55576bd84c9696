import { correlate, reliability } from "@truer/sdk";
import { derive } from "../../../packages/sdk/src/analyses/correlate/reliability/carry.js";
import {
  populationOf,
  type RetestWorld,
  twoSessions,
} from "../../../packages/sdk/src/analyses/correlate/testing/two-sessions.js";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { misses } from "../misses.js";
import type { Suite } from "../suite.js";

const USUAL: RetestWorld = {
  people: 60,
  retested: 60,
  features: 200,
  planted: 20,
  strength: 0.3,
  stable: 0.4,
  scoreReliability: 0.7,
};
const WORLDS: Record<string, RetestWorld> = {
  "60 people, all retested": USUAL,
  "200 people, 20 retested": { ...USUAL, people: 200, retested: 20, strength: 0.2 },
  "A strong effect, so that folds choose alike": { ...USUAL, strength: 1 },
  "No effect, 30 people": { ...USUAL, people: 30, retested: 30, planted: 0 },
};

async function missesIn(name: string, index: number) {
  const world = WORLDS[name];
  const { study, retest, scores } = twoSessions(world, randomAt(0, name, index));
  const subject = scores.flatMap((session) => [...session.keys()]);
  const session = scores.flatMap((values, at) => values.map(() => at));
  const saved = await reliability({ subject, session, regions: [{ name: "score", values: scores.flat() }] });
  const options = { score: "score", covariates: "age", permutations: 0, select: "top:20", seed: index };
  const { result, regions } = await correlate(
    study,
    { ...options, retest, scoreReliability: saved.result },
    { threads: 1 },
  );
  const truth = populationOf(world, regions?.folds() ?? []);
  const { score, brain, ceilingCi } = result.reliability ?? {};
  // Each sample size is a function of one of these correlations, so its range covers when that interval does.
  return {
    "reliability of the held-out score": misses(brain?.ci, truth.reliability),
    ceiling: misses(ceilingCi, truth.ceiling),
    "disattenuated r": misses(result.heldOut?.disattenuated?.ci, truth.disattenuated),
    "r with two sessions": misses(derive(score, brain, result.heldOut)?.twoSessions?.ci, truth.twoSessions),
  };
}

export default {
  description: "The coverage of what correlate derives from retest maps and a score's reliability in 40 other people.",
  async *run(v) {
    for (const name of Object.keys(WORLDS))
      yield { title: "95% intervals that miss", checks: await v.falseAlarms(name, (index) => missesIn(name, index)) };
  },
} satisfies Suite;
