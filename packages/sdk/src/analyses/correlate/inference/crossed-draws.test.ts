import { expect, test } from "vitest";
import { designOf } from "../../../design/design.js";
import { blockAt, designEffect, halvesOf, likenessOf } from "../../../resampling/crossed.js";
import { randomAt } from "../../../resampling/random.js";
import { criticalR } from "../../../stats/distributions.js";
import { neighboursOf } from "../../../study/neighbours.js";
import { correlate } from "../correlate.js";
import { components, featuresOf, partialR } from "../testing/reference.js";
import { box, facesIn, simulated } from "../testing/studies.js";
import { drawNulls } from "./null-draws.js";

function drawsOf(shuffler, block, vector, side = 16) {
  const halves = halvesOf(shuffler);
  const sides = blockAt(shuffler, halves, side, block, vector);
  return Array.from({ length: side ** 2 }, (_, draw) =>
    Array.from(vector, (_, person) => {
      return sides[halves.members[0].includes(person) ? Math.floor(draw / side) : draw % side][person];
    }),
  );
}

test("a block's draws are shuffles that keep families and sites, the first being the data as they are", () => {
  const { maps, withColumns } = simulated({ people: 41 });
  const family = maps.map((_, person) => `f${person < 24 ? person >> 1 : person}`);
  const site = maps.map((_, person) => `s${(person >> 1) % 2}`);
  const { structure } = designOf(withColumns({ family, site }), { score: ["score"], family: "family", site: "site" });
  const everyone = Float64Array.from(maps.keys());
  const [first, later] = [0, 3].map((block) => drawsOf({ structure, seed: 1, kind: "shuffle" }, block, everyone));
  expect(first[0]).toEqual([...everyone]);
  expect(new Set([...first, ...later].map(String)).size).toBe(2 * 256);
  for (const order of [...first, ...later]) {
    expect(new Set(order).size).toBe(41);
    expect(order.map((donor) => site[donor])).toEqual(site);
    for (let person = 0; person < 24; person += 2) expect(family[order[person]]).toBe(family[order[person + 1]]);
  }
});

test.each([
  ["shuffle", 0, 16],
  ["shuffle", 1, 32],
  ["flip", -1, 16],
  ["flip", 0, 32],
])("crossed draws of kind %s match a plain refit, with tail %i and side %i", async (kind, tail, side) => {
  const shape = [5, 5, 5];
  const { study, maps, age, intercept } = simulated({ people: 21, features: 125, layout: box(...shape) });
  const { models, structure } = designOf(study, { score: ["score"], covariates: ["age"] });
  const shuffler = { structure, seed: 4, kind };
  const neighbours = neighboursOf(study.space);
  const given = {
    methods: ["maxt", "cluster"],
    tail,
    shuffler,
    draws: 1,
    crossing: { side, blocks: 2 },
    clusterP: 0.1,
    neighbours,
  };
  const nulls = await drawNulls(study.rows, models[0], given, 0, {});
  const drawn = [0, 1].flatMap((block) => drawsOf(shuffler, block, models[0].probes[0], side)).slice(1);
  const [cut, features] = [criticalR(tail ? 0.2 : 0.1, 18), featuresOf(maps)];
  expect(nulls.maxt.length).toBe(drawn.length);
  for (let draw = 0; draw < drawn.length; draw += side === 16 ? 7 : 29) {
    const rs = features.map((x) => partialR(x, drawn[draw], [intercept, age])).map((r) => (r * tail < 0 ? 0 : r));
    expect(nulls.maxt[draw]).toBeCloseTo(Math.max(...rs.map(Math.abs)), 4);
    expect(nulls.cluster[draw]).toBe(Math.max(...components(rs, cut, facesIn(...shape)).map(({ length }) => length)));
  }
});

test("a block is worth all its draws when they are independent, and a side's when its rows or columns are alike", () => {
  const random = randomAt(1, "design effect", 0);
  const values = Float64Array.from({ length: 400 * 256 }, () => random.normal());
  const effectOf = (drawn, units = Infinity) => designEffect(likenessOf(drawn, 16), 16, units);
  // From 400 blocks, its standard error is about 2.5%.
  expect(effectOf(values) - 1).toBeLessThan(0.1);
  const byRow = values.map((_, draw) => values[draw - (draw % 16)]);
  const byColumn = values.map((_, draw) => values[draw - (draw % 256) + (draw % 16)]);
  for (const alike of [byRow, byColumn]) expect(Math.abs(effectOf(alike) / 16 - 1)).toBeLessThan(0.1);
  expect(effectOf(byRow, 40)).toBeGreaterThan(effectOf(byRow, 400));
  expect(effectOf(values.fill(0), 40)).toBe(1);
});

test("a large study crosses its draws and says so, with the same bits on any number of threads", async () => {
  const { study } = simulated({ people: 40, features: 20_001, planted: 3, strength: 3 });
  const options = { score: "score", covariates: "age", heldOut: false, permutations: 999 };
  const [one, three] = await Promise.all([1, 3].map((threads) => correlate(study, options, { threads })));
  const { crossedDraws, permutations } = one.result.settings;
  expect(crossedDraws).toBeGreaterThan(permutations);
  expect(one.result.peak.pFwe).toBe(1 / (crossedDraws + 1));
  expect({ ...three.result, timing: 0 }).toEqual({ ...one.result, timing: 0 });
});
