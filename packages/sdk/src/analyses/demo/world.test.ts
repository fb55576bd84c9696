import { expect, test } from "vitest";
import { dot, unitResidual } from "../../stats/linear.js";
import { populationR } from "./truth.js";
import { drawPeople, makeWorld } from "./world.js";

const world = makeWorld({ r: 0.6, voxelMm: 10, fwhmMm: 24 });
const all = Array.from(world.loadings.keys());
const planted = all.filter((feature) => world.loadings[feature] > 0);
const centre = world.loadings.indexOf(Math.max(...world.loadings));

test("a large sample shows each region's population r", async () => {
  const people = await drawPeople(world, 12_000, 1);
  const column = (value) => Float64Array.from(people, value);
  const basis = [];
  for (const value of [() => 1, ({ age }) => age, ({ sex }) => Number(sex === "F")])
    basis.push(unitResidual(column(value), basis));
  const score = unitResidual(
    column((person) => person.score),
    basis,
  );
  const slab = all.filter((feature) => Math.abs(world.places[feature][2] - 24) < 12);
  for (const region of [
    { features: [centre] },
    { features: [0] },
    { features: planted },
    { features: slab },
    { features: [centre, centre + 1, centre + 2], signs: [-1, 1, -1] },
  ]) {
    const signal = column(({ map }) =>
      region.features.reduce((sum, v, at) => sum + (region.signs?.[at] ?? 1) * map[v], 0),
    );
    const sampleZ = Math.atanh(dot(unitResidual(signal, basis), score));
    expect(Math.abs(sampleZ - Math.atanh(populationR(world, region))) * Math.sqrt(people.length)).toBeLessThan(3.5);
  }
});

test("no region passes the planted r, and outside the planted region the truth is 0", () => {
  expect(populationR(world, { features: planted })).toBeLessThan(0.6);
  expect(populationR(world, { features: all.filter((feature) => !planted.includes(feature)) })).toBe(0);
});

test("a larger sample starts with the smaller one", async () => {
  expect((await drawPeople(world, 20, 5)).slice(0, 3)).toEqual(await drawPeople(world, 3, 5));
});
