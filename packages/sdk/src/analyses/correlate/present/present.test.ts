import { describe, expect, test } from "vitest";
import { reportHtml } from "../../../report/index.js";
import { createStudy } from "../../../study/from-arrays.js";
import { formatR } from "../../../wording.js";
import { correlate } from "../correlate.js";
import { box, simulated } from "../testing/studies.js";
import { present } from "./index.js";

const layout = box(6, 6, 6);
const columns = (count: number) => {
  const each = (value: (i: number) => string | number) => Array.from({ length: count }, (_, i) => value(i));
  return {
    group: each((i) => (i % 2 ? "patient" : "control")),
    arm: each((i) => "abc"[i % 3]),
    family: each((i) => `f${i >> 1}`),
    site: each((i) => (i < count / 2 ? "north" : "south")),
    gaps: each((i) => (i < 2 ? Number.NaN : Math.sin(i))),
  };
};
const noise = simulated({ people: 40, features: 216, layout, seed: 3 }).withColumns(columns(40));
const signal = simulated({ people: 40, features: 216, planted: 12, strength: 1.5, layout }).withColumns(columns(40));

async function presented(study, options) {
  const { result, maps } = await correlate(study, { permutations: 99, repeats: 2, ...options }, { threads: 1 });
  return { result, maps, ...wordsOf(result, maps) };
}

function wordsOf(result, maps?) {
  const presentation = present(result, maps);
  const blocks = presentation.sections.flatMap((section) => section.blocks);
  return {
    presentation,
    blocks,
    headline: presentation.headline.join(" "),
    methods: presentation.methods.join(" "),
    text: blocks.map((block) => (block.kind === "text" ? block.text : block.caption)).join(" "),
  };
}

const adjusted = { score: "score", covariates: "age" };
const remedies = { roi: { name: "amygdala", features: Int32Array.of(0, 1, 2) }, localiser: noise, otherRuns: signal };

test.each([
  ["noise", noise, adjusted],
  ["a signal, every correction", signal, { ...adjusted, correct: "maxt,cluster,tfce,fdr", reliability: "0.8,0.7" }],
  ["no draws", signal, { ...adjusted, permutations: 0 }],
  ["no held-out estimate", signal, { ...adjusted, heldOut: false, select: "top:5", method: "rank", tail: "positive" }],
  ["two groups", noise, { score: "group" }],
  ["one sample", noise, { oneSample: true }],
  ["an F test", signal, { score: "arm" }],
  ["several scores", signal, { score: "motion,score,gaps", covariates: "age" }],
  ["every remedy", signal, { ...adjusted, ...remedies }],
  ["an F test in a region", signal, { score: "arm", roi: remedies.roi }],
  ["families and sites", signal, { ...adjusted, family: "family", site: "site", folds: "site" }],
])("%s reads as whole sentences, with a reference for each citation", async (_, study, options) => {
  const { presentation, blocks, result, headline, methods, text } = await presented(study, options);
  expect(presentation.headline.length).toBeLessThanOrEqual(3);
  const cells = blocks.flatMap((block) => (block.kind === "table" ? block.rows.flat() : []));
  expect([headline, methods, text, ...cells].join("|")).not.toMatch(
    /undefined|NaN|Infinity|null,|\[object| {2}|\.\.| [,.;] /,
  );
  const years = (text: string) => [...new Set(text.match(/\b(19|20)\d\d(?=\))/g))].sort();
  expect(years(presentation.references.join())).toEqual(years(methods));
  const names = blocks.filter(({ kind }) => kind !== "text").map(({ kind, id }) => `${kind === "table"} ${id}`);
  expect(new Set(names).size).toBe(names.length);
  expect(await reportHtml(presentation, result)).toContain("<svg");
});

describe("the headline", () => {
  test("says that nothing survives, and bounds the effect by the peak", async () => {
    const { headline, result } = await presented(noise, adjusted);
    expect(headline).toMatch(/^No correlation with score survives correction across 216 voxels in 40 people/);
    const bound = Number(/true \|r\| above (\.\d+)/.exec(headline)[1]);
    expect(bound).toBeGreaterThanOrEqual(result.peakBound);
    expect(bound).toBeLessThan(result.peakBound + 0.01);
  });

  test("puts the circular, shuffled and held-out estimates side by side", async () => {
    const { presentation, result } = await presented(signal, adjusted);
    const rs = [...presentation.headline[1].matchAll(/r = (\S+?)[ )]/g)].map(([, r]) => r);
    expect(rs).toEqual([result.circular, result.shuffled, result.heldOut].map(({ r }) => formatR(r)));
  });

  test("reports any correction that finds something", async () => {
    const { result } = await presented(signal, { ...adjusted, correct: "cluster,maxt" });
    const corrections = result.corrections.map((each) => (each.method === "maxt" ? each : { ...each, survivors: 0 }));
    const { headline } = wordsOf({ ...result, corrections, clusters: [] });
    expect(headline).toMatch(/survives correction by the maximum statistic.*nothing survives by cluster extent/);
  });

  test("lets the p decide, whatever the interval says", async () => {
    const { result } = await presented(signal, adjusted);
    const given = (heldOut) => wordsOf({ ...result, heldOut: { ...result.heldOut, ...heldOut } });
    expect(given({ r: 0.4, ci: [0.05, 0.6], p: 0.08 }).headline).toContain("no evidence");
    expect(given({ r: 0.4, ci: [-0.05, 0.6], p: 0.02 }).headline).not.toContain("no evidence");
    expect(given({ r: 0.4, ci: [-0.05, 0.6], p: 0.02 }).text).toContain("the p decides, and the effect is significant");
    expect(given({ r: -0.3, ci: [-0.6, 0.1], p: 0.9 }).text).toContain("no evidence of a reversed effect");
  });

  test("names the global signal only when it explains the effect", async () => {
    const global = simulated({ people: 60, features: 216, planted: 216, strength: 0.6 }).study;
    expect((await presented(global, adjusted)).headline).toContain("global mean explains");
    expect((await presented(signal, adjusted)).headline).not.toContain("global");
  });

  test("gives a region chosen beforehand, but not other runs, which are still partly circular", async () => {
    const { headline, text, result } = await presented(signal, { ...adjusted, ...remedies });
    expect(headline).toContain(`amygdala, gives r = ${formatR(result.roi.r)}`);
    expect(headline).not.toContain("runs");
    expect(text).toMatch(/Other runs, r = .*still partly circular/);
  });

  test("leads with the score that has an effect", async () => {
    const { presentation } = await presented(signal, { score: "motion,score", covariates: "age" });
    expect(presentation.headline[0]).toContain("score has an effect that survives correction; motion does not");
    expect(presentation.headline[1]).toContain("correlation with score");
  });
});

test("groups are compared by Cohen's d, with the direction spelt out", async () => {
  const { headline, text, blocks } = await presented(noise, { score: "group" });
  expect(headline).toMatch(/held-out people the effect is d = /);
  expect(text).toContain("higher in patient than in control");
  expect(blocks.find(({ kind }) => kind === "intervals").axis).toBe("Cohen's d");
  const [{ groups, x }] = blocks.find(({ kind }) => kind === "scatter").panels;
  expect(x.map((level) => groups[level])).toEqual(columns(40).group);
});

test("the methods say how the files were read", async () => {
  const { result } = await presented(noise, adjusted);
  const { methods } = wordsOf({
    ...result,
    settings: { ...result.settings, smooth: 6, where: "age > 18", minPeople: 10 },
  });
  expect(methods).toMatch(/20 families with age > 18\..*non-zero in at least 10 people\..*kernel of 6 mm/);
});

test("no side is claimed when the files record none", async () => {
  const { maps, score } = simulated({ people: 40, features: 216, planted: 12, strength: 1.5 });
  const study = createStudy({
    maps,
    columns: { score },
    layout: { ...layout, grid: { ...layout.grid, oriented: false } },
  });
  const { presentation, result, headline } = await presented(study, { score: "score" });
  expect(headline).toMatch(/voxel \[\d, \d, \d\]/);
  expect(await reportHtml(presentation, result)).not.toMatch(/\) mm|>[LR]<|>[xyz] = /);
});

test("the methods follow the settings, and count exclusions without naming anyone", async () => {
  const options = { score: "gaps", covariates: "age", family: "family", tail: "negative", permutations: 120, seed: 7 };
  const { methods, text, result } = await presented(signal, options);
  const expected = [
    "38 people from 19 families",
    "excluding 2",
    "adjusting for age",
    "one-sided, for negative",
    "120 permutations",
  ];
  for (const phrase of [
    ...expected,
    "5-fold",
    "repeated 2 times",

    "seed 7",
    `truer ${result.version}`,
  ]) {
    expect(methods).toContain(phrase);
  }
  const screenedBy = (heldOutScreen) => wordsOf({ ...result, settings: { ...result.settings, heldOutScreen } }).methods;
  expect(screenedBy(1.5)).toContain("1.5 standard errors");
  expect(screenedBy(0)).not.toContain("screen");
  expect(text).toContain(`Dropped 2 people: 1 and 2 (${result.dropped[0].reason}`);
});
