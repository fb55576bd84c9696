import { expect, test } from "vitest";
import { falseAlarms, passingCounts } from "./false-alarms.js";

const whole = (count: number) => count;

test("the band is 2.9% to 7.2% of 1,000 studies and narrows with more", () => {
  expect(passingCounts(1000, 0.05)).toEqual([29, 72]);
  expect(passingCounts(10_000, 0.05)).toEqual([434, 569]);
});

test("only an exact test fails for rejecting too seldom", async () => {
  const checks = await falseAlarms("x", () => ({ exact: false, cautious: false }), { exact: ["exact"] }, whole);
  expect(checks.map((check) => check.pass)).toEqual([false, true]);
});

test("a failed cell is judged on new studies, and a passed cell keeps its verdict", async () => {
  const seen: number[] = [];
  const study = (index: number) => {
    seen.push(index);
    const [fair, liberal] = [index % 20 === 0, index % 10 === 0];
    return { unlucky: index < 1000 ? liberal : fair, lucky: index < 1000 ? fair : liberal, liberal };
  };
  const checks = await falseAlarms("x", study, {}, whole);
  expect(checks.map((check) => check.pass)).toEqual([true, true, false]);
  expect(checks[0].measured).toBe("5% of 10,000, after 10% of 1,000");
  expect([seen.length, new Set(seen).size]).toEqual([11_000, 11_000]);
});
