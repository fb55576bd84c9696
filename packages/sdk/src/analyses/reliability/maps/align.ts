import { InputError } from "../../../errors.js";
import { selectPeople } from "../../../study/from-arrays.js";
import { relate } from "../../../study/geometry.js";
import { lookupOnto } from "../../../study/on-space.js";
import { mismatch } from "../../../study/reading/conform.js";
import type { FeatureRow, Space, Study } from "../../../study/study.js";
import { countOf } from "../../../wording.js";
import { FEWEST_PEOPLE } from "../icc.js";
import { tooFewPeople } from "../trials/arrange.js";

function pick(row: FeatureRow, features: Int32Array): Float32Array {
  const picked = new Float32Array(features.length);
  for (let i = 0; i < features.length; i++) picked[i] = row[features[i]];
  return picked;
}

/** Where each feature of `space` is among those of `other`, or -1. */
function positionsIn(other: Space, space: Space): Int32Array {
  if (relate(other.layout, space.layout) === "different")
    throw mismatch("The second session", other.layout, space.layout, "the first");
  const lookup = lookupOnto("The second session", other.layout, space.layout);
  const featureAt = new Int32Array(other.elements[other.elements.length - 1] + 1).fill(-1);
  for (let feature = 0; feature < other.elements.length; feature++) featureAt[other.elements[feature]] = feature;
  return space.elements.map((element) => featureAt[lookup ? lookup[element] : element] ?? -1);
}

/** The first session's study and the second's rows, for the people and the features that are in both. */
export function alignSessions(test: Study, retest: Study): { study: Study; retestRows: FeatureRow[] } {
  const places = new Map(retest.ids.map((id, person) => [id, person]));
  const inTest = new Set(test.ids);
  const oneSided = [
    ...test.ids.filter((id) => !places.has(id)).map((id) => ({ id, reason: "no retest map" })),
    ...retest.ids.filter((id) => !inTest.has(id)).map((id) => ({ id, reason: "no test map" })),
  ];
  const keep = test.ids.flatMap((id, person) => (places.has(id) ? [person] : []));
  const dropped = [...new Map([...retest.dropped, ...test.dropped, ...oneSided].map((who) => [who.id, who])).values()];
  if (keep.length < FEWEST_PEOPLE) throw tooFewPeople(keep.length, 2, dropped);
  const said = new Set(test.warnings.map(({ message }) => message));
  const warnings = [...test.warnings, ...retest.warnings.filter(({ message }) => !said.has(message))];
  const study = { ...selectPeople(test, keep), dropped, warnings };
  const retestRows = study.ids.map((id) => retest.rows[places.get(id) ?? 0]);

  const positions = positionsIn(retest.space, test.space);
  if (positions.length === retestRows[0].length && positions.every((position, feature) => position === feature))
    return { study, retestRows };
  const shared = positions.map((_, feature) => feature).filter((feature) => positions[feature] >= 0);
  if (!shared.length) {
    const problem = "No feature has data in every map of both sessions.";
    throw new InputError("no-features", { culprit: "--retest", problem, fix: "Give maps that are in one space." });
  }
  const lost = positions.length + retestRows[0].length - 2 * shared.length;
  const message = `Left out ${countOf(lost, "feature")} with data in one session only.`;
  if (lost) warnings.push({ code: "one-session-features", message });
  const inRetest = shared.map((feature) => positions[feature]);
  const space = { ...test.space, elements: shared.map((feature) => test.space.elements[feature]) };
  return {
    study: { ...study, space, rows: study.rows.map((row) => pick(row, shared)) },
    retestRows: retestRows.map((row) => pick(row, inRetest)),
  };
}

/** Copies of one session would give an ICC of 1 that says nothing about the measure. */
export function refuseCopies(test: readonly FeatureRow[], retest: readonly FeatureRow[]): void {
  const isCopy = (row: FeatureRow, person: number) => row.every((value, feature) => value === retest[person][feature]);
  if (!test.every(isCopy)) return;
  const problem = "Everyone's retest map is the same as their first map.";
  throw new InputError("same-maps", { culprit: "--retest", problem, fix: "Give the maps of the second session." });
}
