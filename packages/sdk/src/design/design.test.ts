import { describe, expect, test } from "vitest";
import { createStudy } from "../study/from-arrays.js";
import { designOf } from "./design.js";
import { parseFormula, termName } from "./formula.js";

const people = [...Array(12).keys()];
const columns = {
  score: people.map((i) => (i * 7) % 11),
  age: people.map((i) => 20 + i),
  months: people.map((i) => 240 + 12 * i),
  motion: people.map((i) => (i === 3 ? null : Math.sin(i))),
  sex: people.map((i) => "FM"[i % 2]),
  scanner: people.map((i) => 1 + (i % 3)),
  name: people.map((i) => `name${String.fromCharCode(97 + i)}`),
  rare: people.map((i) => (i < 2 ? "yes" : "no")),
  "a+b": people.map((i) => i * i),
  same: people.map(() => 4),
};
const study = createStudy({ maps: people.map((i) => [i]), columns });
const modelOf = (options) => designOf(study, options).models[0];

describe("formulas", () => {
  test.each([
    ["a * b + c", ["a", "b", "a:b", "c"]],
    ["maps ~ 1 + (a + b):c", ["a:c", "b:c"]],
    ["age + age^2 + log(x y) + C(site)", ["age", "age^2", "log(x y)", "factor(site)"]],
    ["`a+b` + ToM Booklet-Matched + a:a", ["a+b", "ToM Booklet-Matched", "a"]],
  ])("%s", (formula, terms) => expect(parseFormula(formula, "--formula").map(termName)).toEqual(terms));

  test.each([
    "a +",
    "(a",
    "a b)",
    "score ~ age",
    "a + (1|site)",
    "exp(a)",
    "a^x",
    "(".repeat(99),
    Array(30)
      .fill()
      .map((_, i) => `x${i}`)
      .join("*"),
  ])("%s is refused", (formula) =>
    expect(() => parseFormula(formula, "--formula")).toThrow("--formula cannot be read"),
  );
});

describe("designs", () => {
  test("a site coded in digits is a category, wherever it is named", () => {
    const model = modelOf({ score: ["score"], covariates: ["sex", "scanner"], site: "scanner" });
    expect(model.covariateNames).toEqual(["sex = M", "scanner = 2", "scanner = 3"]);
    expect(model.df).toBe(7);
  });

  test("without a formula, a name is taken as it stands", () => expect(modelOf({ score: ["a+b"] }).name).toBe("a+b"));

  test("a formula's first term is tested, and a factor with three levels by F", () => {
    expect(modelOf({ formula: "factor(scanner) + age" })).toMatchObject({ test: "f", groups: ["1", "2", "3"], df: 8 });
  });

  test("people who lack a value are dropped, with the reason", () => {
    const design = designOf(study, { score: ["score"], covariates: ["motion"] });
    expect(design.study.dropped).toEqual([{ id: "4", reason: "no value for motion" }]);
    expect(design.models[0].people).toBe(11);
  });

  test("variance inflation is 1 / (1 − R²)", () => {
    // Among 0 to 11, a number and its parity correlate by √(3/143).
    expect(modelOf({ score: ["age"], covariates: ["sex"] }).varianceInflation).toBeCloseTo(143 / 140, 10);
  });

  test.each([
    [{ score: ["score"], covariates: ["age", "sex", "months"] }, '"months" is fully determined by "age".'],
    [{ score: ["score"], covariates: ["score"] }, '"score" is fully determined by "score"'],
    [{ score: ["same"] }, '"same" is constant'],
    [{ score: ["scroe"] }, '"score"'],
    [{ score: ["score"], covariates: ["name"] }, '11 of them for "name"'],
    [{ score: ["rare"] }, 'Group "yes" of "rare" has 2 people'],
    [{ formula: "log(score)" }, "holds 0"],
    [{ score: ["score"], familyType: "sex" }, "--family too"],
    [{}, "--score is missing"],
  ])("%o is refused", (options, message) => expect(() => modelOf(options)).toThrow(message));
});
