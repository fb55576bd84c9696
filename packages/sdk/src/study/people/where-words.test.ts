import { expect, test } from "vitest";
import { withoutIds } from "./where-words.js";

test.each([
  ["participant_id != sub-16 and age >= 18", "participant_id != (1 id) and age >= 18"],
  ["correct=1 and (Subject NOT IN (101, 102) or sex = F)", "correct=1 and (Subject NOT IN (2 ids) or sex = F)"],
  [`"study code"<>'AB 12' & file != sub-03.nii`, `"study code"<>(1 id) & file != (1 id)`],
  ["patient = 1 and site in (Leeds, York)", "patient = 1 and site in (Leeds, York)"],
])("%s", (rule, written) => {
  expect(withoutIds(rule, "Study code")).toBe(written);
});
