import { expect, test } from "vitest";
import { correlate } from "../analyses/correlate/correlate.js";
import { present } from "../analyses/correlate/present/index.js";
import { simulated } from "../analyses/correlate/testing/studies.js";
import { decode } from "../analyses/decode/decode.js";
import { createStudy } from "../study/from-arrays.js";
import { designOf } from "./design.js";

const { score, withColumns } = simulated({ people: 30, planted: 5, strength: 2 });
const cycling = (...cells) => score.map((_, person) => cells[person % cells.length]);
const modelOf = (columns, name) => designOf(withColumns(columns), { score: [name] }).models[0];

test.each([
  [["F", "M", "female"], /both "F" and "female"/],
  [["control", "patient", "Controls"], /both "control" and "Controls"/],
  [["a", "b", "a", "b", "?"], /--missing "kind=\?"/],
])("the groups %j are refused", async (cells, message) => {
  const kind = cycling(...cells);
  expect(() => modelOf({ kind }, "kind")).toThrow(message);
  await expect(decode(withColumns({ kind }), { target: "kind" })).rejects.toThrow(message);
  expect(designOf(withColumns({ kind }), { score: ["score"], covariates: ["kind"] }).models).toHaveLength(1);
});

test.each([[["famous", "familiar", "unknown"]], [["+", "++", "+", "++", "-"]], [["M", "MS", "PD"]]])(
  "the groups %j are kept",
  (cells) => {
    expect(modelOf({ kind: cycling(...cells) }, "kind").groups).toHaveLength(3);
  },
);

test("numbered diagnoses are groups, and numbered stages are not", () => {
  expect(modelOf({ Diagnosis: cycling(1, 2, 3) }, "Diagnosis").test).toBe("f");
  expect(modelOf({ stage: cycling(1, 2, 3) }, "stage").test).toBe("correlation");
});

test("a lost decimal point is named", async () => {
  const typed = score.map((value) => 50 + 10 * value);
  const run = async (values) =>
    (await correlate(withColumns({ score: values }), { score: "score", permutations: 0, heldOut: false })).result;
  expect((await run(typed)).warnings).toEqual([]);
  const result = await run(typed.with(4, 523));
  expect(result.warnings).toMatchObject([{ code: "outlying-score", message: expect.stringContaining("523 for 5") }]);
});

test("the headline says when one person makes the peak", async () => {
  const { maps, score } = simulated({ people: 30 });
  const study = createStudy({ maps: maps.with(0, maps[0].with(3, 30)), columns: { score: score.with(0, 8) } });
  const { result } = await correlate(study, { score: "score", permutations: 0, heldOut: false });
  expect(present(result).headline.join()).toContain("One person weighs heavily");
});
