// The RDMs to analyse, by region and person: from ready matrices, or from patterns.

import { groupPositions } from "../../collections.js";
import type { RunContext } from "../../context.js";
import { withKernel } from "../../engine/local.js";
import type { InputError, Warning } from "../../errors.js";
import { inputError } from "../../errors.js";
import { checkLimit } from "../../formats/limits.js";
import { meanOf } from "../../stats/linear.js";
import { compareIds } from "../../study/people/ids.js";
import { countOf, formatCount, listOf } from "../../wording.js";
import { type Conditions, chosenOf, orderIn } from "./align.js";
import { pairsOf } from "./check-rdm.js";
import type { Region } from "./compare/compare.js";
import { Comparer } from "./compare/comparer.js";
import type { Patterns } from "./patterns/arrange.js";
import type { PatternDesign } from "./patterns/design.js";
import { regionRdms } from "./patterns/regions.js";
import { checkConditionCount, meanPairs, pairCount, type Rdm, reordered } from "./rdm.js";
import type { Given } from "./result.js";

export type Place = Required<Pick<Region, "name" | "features">>;

/** Whitening takes the cube of this. */
const MOST_WHITENED = 5000;
const MOST_DISTANCES = 2 ** 28;

export function fromMatrices(rdms: readonly Rdm[], given: Given, warnings: Warning[]) {
  if (!rdms.length) throw inputError("missing-option", "--rdm", "There are no matrices.", "Give at least one.");
  const notes: Warning[] = [];
  const matrices = rdms.map((rdm) => pairsOf(rdm, "rdm", given, notes));
  const { name, labels, conditions: count } = matrices.find((matrix) => matrix.labels) ?? matrices[0];
  const conditions: Conditions = chosenOf({ name, labels, conditions: count }, given.conditions);
  checkConditionCount(conditions.name, conditions.conditions);
  const aligned = matrices.map((matrix) => reordered(matrix.pairs, orderIn(conditions, matrix, notes)));
  const isExpected = ({ code }: Warning) => code === "negative-distances" && given.distance === "crossnobis";
  warnings.push(...notes.filter((note) => !isExpected(note)));

  const owners = rdms.map((rdm) => rdm.person ?? rdm.name);
  const ids = [...new Set(owners)].sort(compareIds);
  const regions = groupPositions(rdms.map(({ region = "" }) => region)).map((own): Region => {
    const { region = "the matrices" } = rdms[own[0]];
    const byPerson = new Map(
      groupPositions(own.map((at) => owners[at])).map((places) => [owners[own[places[0]]], places]),
    );
    const meanOfPerson = (id: string) => {
      const places = byPerson.get(id);
      if (!places)
        throw inputError("missing-region", id, `${id} has no matrix for ${region}.`, "Give everyone every region.");
      return meanPairs(places.map((place) => aligned[own[place]]));
    };
    return { name: region, rdms: ids.map(meanOfPerson) };
  });
  if (rdms.length > ids.length * regions.length) {
    const message = `The ${formatCount(rdms.length)} matrices belong to ${countOf(ids.length, "person", "people")}, and each person's sessions were averaged.`;
    warnings.push({ code: "sessions-averaged", message });
  }
  return { conditions, ids, regions };
}

/** A fault ends the run if it leaves no region. Otherwise its region is left out. */
function withoutFaults(regions: Region[], faults: (InputError | undefined)[], warnings: Warning[]): Region[] {
  const first = faults.find(Boolean);
  if (!first) return regions;
  if (faults.every(Boolean)) throw first;
  const names = regions.filter((_, at) => faults[at]).map(({ name }) => name);
  const message = `Left out ${countOf(names.length, "region")}: ${listOf(names, 5)}. ${first.problem}`;
  warnings.push({ code: "failed-regions", message });
  return regions.filter((_, at) => !faults[at]);
}

export const varyingRegions = (regions: Region[], ids: string[], { method }: Given, warnings: Warning[]) =>
  withKernel((kernel) => {
    const comparer = new Comparer(kernel, method, regions[0].rdms[0].length);
    const faults = regions.map(({ name, rdms }) => {
      const id = ids[rdms.findIndex((pairs) => !comparer.prepare(pairs))];
      const problem = `In ${name}, every pair of conditions has the same distance for ${id}, so nothing can correlate with them.`;
      return id === undefined
        ? undefined
        : inputError("constant-rdm", id, problem, "Check that input, or leave it out.");
    });
    return withoutFaults(regions, faults, warnings);
  });

export async function fromPatterns(
  places: Place[],
  { conditions, people, distance, noise }: PatternDesign,
  patternsOf: (person: number) => Promise<Patterns>,
  warnings: Warning[],
  context: RunContext,
) {
  checkLimit(
    "The analysis",
    places.length * people.length * pairCount(conditions.conditions),
    MOST_DISTANCES,
    "distances",
  );
  const large = noise === "shrinkage" && places.find(({ features }) => features.length > MOST_WHITENED);
  if (large) {
    const problem = `There are ${formatCount(large.features.length)} features in ${large.name}, and at most ${formatCount(MOST_WHITENED)} can be whitened together.`;
    throw inputError("too-large", large.name, problem, "Give --noise diagonal, or smaller regions.");
  }
  const regions: Region[] = places.map((place) => ({ ...place, rdms: [] }));
  const faults = places.map(({ name, features }) => {
    const problem = `A correlation between patterns needs three features, and ${name} has ${features.length}.`;
    return distance === "correlation" && features.length < 3
      ? inputError("too-few-features", name, problem, "Give --distance euclidean.")
      : undefined;
  });
  const weights: number[] = [];
  for (const [person, { id }] of people.entries()) {
    const label = people.length > 1 ? `Measuring distances: ${id}` : "Measuring distances";
    const found = await regionRdms(
      label,
      await patternsOf(person),
      places.map(({ features }) => features),
      context,
    );
    for (const [at, { pairs, constant, shrinkage }] of found.entries()) {
      regions[at].rdms.push(pairs);
      if (shrinkage !== undefined) weights.push(shrinkage);
      if (constant < 0) continue;
      const condition = conditions.labels?.[constant] ?? String(constant + 1);
      const problem = `The pattern of condition ${condition}${people.length > 1 ? ` for ${id}` : ""} is constant over ${places[at].name}, so it has no correlation with the others.`;
      faults[at] ??= inputError(
        "constant-pattern",
        condition,
        problem,
        "Check that map, leave it out with --conditions, or give --distance euclidean.",
      );
    }
  }
  return { regions: withoutFaults(regions, faults, warnings), shrinkage: weights.length ? meanOf(weights) : undefined };
}
