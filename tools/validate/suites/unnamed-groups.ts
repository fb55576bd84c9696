import { correlate, createStudy } from "@truer/sdk";
import { randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { type Check, percent, recorded, type Suite, type Validation } from "../suite.js";

const [PEOPLE, FEATURES] = [60, 100];

interface World {
  column: string;
  groups: number;
  /** The SD of what a group's members share, beside 1 for what is each person's own. */
  inMaps: number;
  inScore: number;
  /** 0 makes a group's maps identical. */
  ownMap?: number;
}

/** Groups shift both maps and scores, but the two are unrelated. */
function studyOf({ column, groups, inMaps, inScore, ownMap = 1 }: World, name: string, index: number) {
  const { normal } = randomAt(0, `unnamed groups: ${name}`, index);
  const normals = (length: number) => Array.from({ length }, () => normal());
  const shared = Array.from({ length: groups }, () => normals(FEATURES + 1));
  const groupOf = Array.from({ length: PEOPLE }, (_, person) => person % groups);
  return createStudy({
    maps: groupOf.map((group) => normals(FEATURES).map((own, at) => ownMap * own + inMaps * shared[group][at])),
    columns: { score: groupOf.map((group) => normal() + inScore * shared[group][FEATURES]), [column]: groupOf },
  });
}

async function cell(v: Validation, name: string, world: World): Promise<Check[]> {
  const rejects = async (seed: number, ignoreGroups: boolean) => {
    const options = { score: "score", heldOut: false, permutations: 199, seed, ignoreGroups };
    return Number((await correlate(studyOf(world, name, seed), options, { threads: 1 })).result.peak.pFwe) <= 0.05;
  };
  const checks = await v.falseAlarms(name, (seed) => rejects(seed, false));
  if (world.ownMap === 0 || !world.inScore) return checks;
  let alarms = 0;
  for (let seed = 0; seed < v.count(1000); seed++) alarms += Number(await rejects(seed, true));
  return [...checks, recorded(`${name}, with --ignore-groups`, percent(alarms / v.count(1000)))];
}

export default {
  description: "False alarms of max-t when the table has families or sites that no option names, or maps are copies.",
  async *run(v) {
    const sites = (groups: number, inScore: number) => ({ column: "site", groups, inMaps: 1, inScore });
    const worlds: Record<string, World> = {
      "Sibling pairs": { column: "family_id", groups: 30, inMaps: 1, inScore: 1 },
      "Everyone twice, under two ids": { column: "other", groups: 30, inMaps: 1, inScore: 3, ownMap: 0 },
      "4 sites that do not shift the score": sites(4, 0),
      "4 sites that shift it by 0.25 SD": sites(4, 0.25),
      "4 sites, 0.5 SD": sites(4, 0.5),
      "10 sites, 0.5 SD": sites(10, 0.5),
    };
    const checks: Check[] = [];
    for (const [name, world] of Object.entries(worlds)) checks.push(...(await cell(v, name, world)));
    yield { title: `${PEOPLE} people and ${FEATURES} features`, checks };
  },
} satisfies Suite;
