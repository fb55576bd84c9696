import { type Row, type Rows, valuesOf } from "../../../engine/rows.js";
import { InputError, unsaid } from "../../../errors.js";
import { selectPeople } from "../../../study/from-arrays.js";
import { relate } from "../../../study/geometry.js";
import { lookupOnto } from "../../../study/on-space.js";
import { mismatch } from "../../../study/reading/conform.js";
import { firstIntegers } from "../../../study/rows.js";
import { areEqual } from "../../../study/runs.js";
import type { Space, Study } from "../../../study/study.js";
import { countOf } from "../../../wording.js";
import { FEWEST_PEOPLE } from "../icc.js";
import { tooFewPeople } from "../trials/arrange.js";

/** One session's maps, and where in them each shared feature is. The maps are not copied. */
export interface SessionMaps {
  rows: Rows;
  positions: Int32Array;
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

type Attendance = Pick<Study, "ids" | "dropped" | "warnings">;

/** Who is in both sessions: `keep` has their places in the first, and `places` everyone's in the second. */
export function matchPeople(test: Attendance, retest: Attendance) {
  const places = new Map(retest.ids.map((id, person) => [id, person]));
  const inTest = new Set(test.ids);
  const oneSided = [
    ...test.ids.filter((id) => !places.has(id)).map((id) => ({ id, reason: "no retest map" })),
    ...retest.ids.filter((id) => !inTest.has(id)).map((id) => ({ id, reason: "no test map" })),
  ];
  const keep = test.ids.flatMap((id, person) => (places.has(id) ? [person] : []));
  const dropped = [...new Map([...retest.dropped, ...test.dropped, ...oneSided].map((who) => [who.id, who])).values()];
  if (keep.length < FEWEST_PEOPLE) throw tooFewPeople(keep.length, 2, dropped);

  const warnings = [...test.warnings, ...unsaid(retest.warnings, test.warnings)];
  return { keep, places, dropped, warnings };
}

/** The people and the features that are in both sessions. */
export function alignSessions(test: Study, retest: Study) {
  const { keep, places, dropped, warnings } = matchPeople(test, retest);
  const { ids, rows } = selectPeople(test, keep);

  const inRetest = positionsIn(retest.space, test.space);
  const shared = firstIntegers(inRetest.length).filter((feature) => inRetest[feature] >= 0);
  if (!shared.length) {
    const problem = "No feature has data in every map of both sessions.";
    throw new InputError("no-features", { culprit: "--retest", problem, fix: "Give maps that are in one space." });
  }
  const lost = inRetest.length + retest.space.elements.length - 2 * shared.length;
  const message = `Left out ${countOf(lost, "feature")} with data in one session only.`;
  if (lost) warnings.push({ code: "one-session-features", message });
  const sessions: SessionMaps[] = [
    { rows, positions: shared },
    { rows: ids.map((id) => retest.rows[places.get(id) ?? 0]), positions: shared.map((feature) => inRetest[feature]) },
  ];
  const space: Space = { ...test.space, elements: shared.map((feature) => test.space.elements[feature]) };
  return { ids, space, sessions, dropped, warnings };
}

/** Copies of one session would give an ICC of 1 that says nothing about the measure. */
export function refuseCopies(test: Rows, retest: Rows): void {
  const isCopy = (row: Row, person: number) => areEqual(valuesOf(row), valuesOf(retest[person]));
  if (!test.every(isCopy)) return;
  const problem = "Everyone's retest map is the same as their first map.";
  throw new InputError("same-maps", { culprit: "--retest", problem, fix: "Give the maps of the second session." });
}
