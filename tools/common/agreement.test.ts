import { expect, test } from "vitest";
import { disagreements } from "./agreement.js";

test("rounding and timing are let through, and nothing else", () => {
  expect(disagreements({ r: [0.5 + 1e-10], timing: 1 }, { r: [0.5], timing: 2 })).toEqual([]);
  expect(disagreements({ r: [0.5 + 1e-8], id: "a" }, { r: [0.5, 1], id: "b" })).toHaveLength(3);
});
