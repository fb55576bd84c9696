import type { Random } from "../../../resampling/random.js";
import { createStudy } from "../../../study/from-arrays.js";
import type { Region } from "../held-out/observed-folds.js";

export interface RetestWorld {
  people: number;
  retested: number;
  features: number;
  /** The first features carry this much of the trait that the score measures. */
  planted: number;
  strength: number;
  /** The share of the rest of a feature's variance that stays the same between sessions. */
  stable: number;
  scoreReliability: number;
}

/** Two sessions of maps with independent features. Age moves every feature, the same way in both. */
export function twoSessions(world: RetestWorld, random: Random) {
  const { people, retested, features, planted, strength, stable, scoreReliability } = world;
  const normals = (length: number) => Array.from({ length }, random.normal);
  const [traits, age] = [normals(people), normals(people)];
  const lasting = traits.map((trait, person) =>
    normals(features).map(
      (own, feature) => Math.sqrt(stable) * own + age[person] + (feature < planted ? strength * trait : 0),
    ),
  );
  const session = () => lasting.map((map) => map.map((value) => value + Math.sqrt(1 - stable) * random.normal()));
  const scoreOf = (trait: number) =>
    Math.sqrt(scoreReliability) * trait + Math.sqrt(1 - scoreReliability) * random.normal();
  const ids = traits.map((_, person) => `sub-${person + 1}`);
  const otherPeople = normals(40);
  return {
    study: createStudy({ ids, maps: session(), columns: { score: traits.map(scoreOf), age } }),
    retest: createStudy({ ids: ids.slice(-retested), maps: session().slice(-retested), columns: {} }),
    /** The score, taken twice by other people. */
    scores: [otherPeople.map(scoreOf), otherPeople.map(scoreOf)],
  };
}

/** What the held-out score of these regions is in the population, given age. */
export function populationOf({ planted, strength, stable, scoreReliability }: RetestWorld, regions: Region[]) {
  let [reliability, r] = [0, 0];
  for (const { features, signs } of regions) {
    const loading = strength * features.reduce((sum, feature, at) => sum + (feature < planted ? signs[at] : 0), 0);
    const variance = loading ** 2 + features.length;
    reliability += (loading ** 2 + stable * features.length) / variance / regions.length;
    r += (loading * Math.sqrt(scoreReliability / variance)) / regions.length;
  }
  const ceiling = Math.sqrt(reliability * scoreReliability);
  return { reliability, r, ceiling, disattenuated: r / ceiling, twoSessions: r * Math.sqrt(2 / (1 + reliability)) };
}
