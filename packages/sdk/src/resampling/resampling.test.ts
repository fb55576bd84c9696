import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { structureOf } from "../design/structure.js";
import { createStudy } from "../study/from-arrays.js";
import { makeFolds } from "./folds.js";
import { criticalValue, permutationP } from "./p-value.js";
import { randomAt } from "./random.js";
import { drawAt, orderAt, shuffleCount } from "./shuffles.js";

function cohortOf(people) {
  const column = (name) => people.map((person) => person[name]);
  const columns = { family: column("family"), site: column("site"), type: column("type") };
  const { table } = createStudy({ maps: people.map((_, i) => [i]), columns });
  return { table, structure: structureOf(table, { family: "family", site: "site", familyType: "type" }) };
}

const cohorts = fc.array(
  fc.record({ family: fc.option(fc.nat(9)), site: fc.nat(1), type: fc.constantFrom("mz", "dz") }),
  { minLength: 12, maxLength: 40 },
);
const seeded = { seed: 1, numRuns: 60 };

describe("random streams", () => {
  test("depend on the seed, the purpose and the index, and on nothing else", () => {
    const first = (...key) => randomAt(...key).bits();
    expect(first(1, "a", 2)).toBe(first(1, "a", 2));
    expect(
      new Set([first(1, "a", 2), first(2, "a", 1), first(1, "b", 2), first(1, "a", 3), first(2 ** 32 + 1, "a", 2)])
        .size,
    ).toBe(5);
  });

  test("of neighbouring draws are standard normal and unrelated", () => {
    const values = Array.from({ length: 40_001 }, (_, index) => randomAt(0, "a", index).normal());
    const meanOf = (term) => values.slice(1).reduce((sum, value, i) => sum + term(value, values[i]), 0) / 40_000;
    // Four standard errors each.
    expect(Math.abs(meanOf((value) => value))).toBeLessThan(0.02);
    expect(Math.abs(meanOf((value) => value * value - 1))).toBeLessThan(0.029);
    expect(Math.abs(meanOf((value, before) => value * before))).toBeLessThan(0.02);
  });
});

describe("shuffles", () => {
  test("keep people within their site, and move families whole to their like", () => {
    fc.assert(
      fc.property(cohorts, fc.nat(), (people, index) => {
        const { structure } = cohortOf(people);
        const order = orderAt(structure, 0, index);
        expect([...order].sort((a, b) => a - b)).toEqual([...people.keys()]);
        expect(people.map((_, i) => people[order[i]].site)).toEqual(people.map(({ site }) => site));
        for (const members of structure.units) {
          const donors = structure.units.find((unit) => unit.includes(order[members[0]]));
          expect(members.map((person) => order[person]).sort()).toEqual(donors.toSorted());
          if (members.length > 1) for (const i of members) expect(people[order[i]].type).toBe(people[i].type);
        }
      }),
      seeded,
    );
  });

  test("reach every allowed order about equally often", () => {
    const { structure } = cohortOf([1, 1, 2, 2, null, null].map((family) => ({ family, site: 0, type: "mz" })));
    const counts = new Map();
    for (let index = 0; index < 8000; index++) {
      const key = orderAt(structure, 0, index).join();
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    expect([counts.size, shuffleCount(structure)]).toEqual([16, 16]);
    // 500 expected, with an SD of 22.
    for (const count of counts.values()) expect(Math.abs(count - 500)).toBeLessThan(88);
  });

  test("flip a family's signs together", () => {
    fc.assert(
      fc.property(cohorts, fc.nat(), (people, index) => {
        const { structure } = cohortOf(people);
        const [signs] = drawAt({ structure, seed: 0, kind: "flip" }, index, [new Float64Array(people.length).fill(1)]);
        for (const members of structure.units) expect(new Set(members.map((person) => signs[person])).size).toBe(1);
      }),
      seeded,
    );
  });
});

describe("folds", () => {
  test("test everyone once a repeat, and never split a family", () => {
    fc.assert(
      fc.property(cohorts, (people) => {
        const { table, structure } = cohortOf(people);
        fc.pre(structure.units.length >= 3);
        const { folds } = makeFolds({ folds: "3", repeats: 2, seed: 0 }, table, structure);
        expect(
          folds
            .slice(3)
            .flat()
            .sort((a, b) => a - b),
        ).toEqual([...people.keys()]);
        for (const members of structure.units) {
          for (const fold of folds)
            expect(members.filter((person) => fold.includes(person)).length % members.length).toBe(0);
        }
      }),
      seeded,
    );
  });

  test("come from a column, unless it splits a family", () => {
    const options = { folds: "site", repeats: 20, seed: 0 };
    const { table, structure } = cohortOf([1, 0, 1, 0].map((site) => ({ family: site, site, type: "mz" })));
    expect(makeFolds(options, table, structure)).toEqual({
      folds: [
        [1, 3],
        [0, 2],
      ],
      repeats: 1,
    });
    const split = cohortOf([1, 0, 1, 0].map((site) => ({ family: 1, site, type: "mz" })));
    expect(() => makeFolds(options, split.table, split.structure)).toThrow("split a family");
  });
});

test("a p counts the observed draw and ties, and the critical value is where it reaches alpha", () => {
  const nulls = Array.from({ length: 99 }, (_, i) => i + 1);
  expect([1000, 99, 95.5, 95, 0].map((value) => permutationP(nulls, value))).toEqual([0.01, 0.02, 0.05, 0.06, 1]);
  expect([criticalValue(nulls, 0.05), criticalValue(nulls, 0.001)]).toEqual([95, undefined]);
});
