import { expect, test } from "vitest";
import { data, truer } from "./harness.js";

const run = (folder: string, maps: string, ...flags: string[]) =>
  truer("replicate", "--maps", data(folder, maps), "--table", data(folder, "participants.tsv"), ...flags);

test("in AOMIC PIOP2, resampling flatters what cortical thickness says of reasoning", async () => {
  const result = await run("aomic-piop2", "*measure-thickness_*.tsv", "--score", "raven_score");
  expect(result).toMatchObject({ subjects: 225, features: 148, lead: "splitReplication" });
  const whole = result.curves.at(-1);
  expect(whole.apparentPower).toBeGreaterThan(0.5);
  expect(whole.power).toBeLessThan(0.3);
  expect(whole.powerCi[0]).toBe(0.05);
});

test("the effect of age on children's connectomes would replicate", async () => {
  const result = await run("pixar-connectomes", "*.npz", "--by-order", "--score", "Age");
  expect(result).toMatchObject({ subjects: 155, features: 2016, lead: "power" });
  expect(result.sameSize.powerCi[0]).toBeGreaterThan(result.sameSize.noisePower);
  expect(result.curves.find(({ n }) => n === 77).splitReplication).toBeGreaterThan(0.3);
});
