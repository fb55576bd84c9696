// Which pattern is whose, of which condition and from which run; and the distance and whitening that follow.

import { groupPositions } from "../../../collections.js";
import type { Warning } from "../../../errors.js";
import { inputError } from "../../../errors.js";
import type { Table } from "../../../formats/table.js";
import { isNumber, keyOf } from "../../../formats/tables/cells.js";
import { findColumn } from "../../../formats/tables/columns.js";
import { badOption } from "../../../registry/options.js";
import { runColumnOf } from "../../../study/people/group-names.js";
import { isIdName } from "../../../study/people/id-column.js";
import { compareIds } from "../../../study/people/ids.js";
import { countOf, listOf } from "../../../wording.js";
import { type Conditions, chosenOf } from "../align.js";
import { cellsOf, columnOf, conditionColumn } from "../columns.js";
import type { Distance } from "../descriptor.js";
import { checkConditionCount } from "../rdm.js";
import type { Given, RsaSettings } from "../result.js";

/** For each condition, the study's rows that hold it. */
export type Run = number[][];

export interface Person {
  id: string;
  runs: Run[];
}

export interface PatternDesign {
  conditions: Conditions;
  people: Person[];
  distance: Distance;
  noise: NonNullable<Given["noise"]>;
  noiseFrom?: RsaSettings["noiseFrom"];
}

const isComplete = (run: Run) => run.every((rows) => rows.length > 0);

/** As the table has them if every run agrees, and otherwise sorted, which fixes an order only among numbers. */
function conditionsIn(name: string, labels: string[], runs: number[][]): Conditions {
  const firsts = (rows: number[]) =>
    groupPositions(rows.map((row) => keyOf(labels[row]))).map(([at]) => labels[rows[at]]);
  const all = firsts(labels.map((_, row) => row));
  const order = all.map(keyOf).join("\n");
  const isFixed = runs.every((rows) => firsts(rows).map(keyOf).join("\n") === order);
  const isRepeated = runs.length === 1 && all.length < labels.length;
  if (isFixed && !isRepeated) return { name, conditions: all.length, labels: all };
  const sorted = all.toSorted(compareIds);
  const isSorted = isFixed && sorted.every((label, at) => label === all[at]);
  return { name, conditions: all.length, labels: sorted, isUnordered: !isSorted && !all.every(isNumber) };
}

function peopleIn(table: Table, given: Given) {
  const { name, rowCount } = table;
  const cells = (column: ReturnType<typeof columnOf>) => column && cellsOf(column, table);
  const subjectColumn = given.subject
    ? findColumn(table, given.subject)
    : table.columns.find(({ name }) => isIdName(name) && !/^id$/i.test(name));
  const ids = cells(subjectColumn) ?? new Array<string>(rowCount).fill("1");
  const runs = cells(given.run ? findColumn(table, given.run) : runColumnOf(table));
  const sessions = cells(columnOf(table, undefined, ["session", "ses"]));
  const named = cells(conditionColumn(table, given.condition));
  const runKeys = ids.map((id, row) => [id, sessions?.[row], runs?.[row]].map((cell) => keyOf(cell ?? "")).join("\n"));
  const byRun = groupPositions(runKeys);

  // Without a column of conditions, each run's patterns are the conditions in order.
  const labels = named ?? new Array<string>(rowCount);
  if (!named) for (const rows of byRun) for (const [at, row] of rows.entries()) labels[row] = String(at + 1);
  if (!named && byRun.some((rows) => rows.length !== byRun[0].length || rows.length === 1)) {
    throw inputError("no-conditions", name, `${name} has no column of conditions.`, "Name it with --condition.");
  }
  const conditions = chosenOf(conditionsIn(name, labels, byRun), given.conditions);
  checkConditionCount(name, conditions.conditions);
  const positions = new Map(conditions.labels?.map((label, at) => [keyOf(label), at]));
  const runOf = (rows: number[]): Run => {
    const run: Run = Array.from(positions, () => []);
    for (const row of rows) run[positions.get(keyOf(labels[row])) ?? -1]?.push(row);
    return run;
  };
  byRun.sort(([a], [b]) => compareIds(runKeys[a], runKeys[b]));
  const people = groupPositions(byRun.map(([row]) => keyOf(ids[row])))
    .map((own): Person => ({ id: ids[byRun[own[0]][0]], runs: own.map((at) => runOf(byRun[at])) }))
    .sort((a, b) => compareIds(a.id, b.id));
  for (const { id, runs } of people) {
    const lacking = conditions.labels?.filter((_, at) => runs.every((run) => !run[at].length)) ?? [];
    if (!lacking.length) continue;
    const fix = "Leave that person out with --where, or choose the shared conditions with --conditions.";
    throw inputError("label-mismatch", id, `${id} has no pattern for ${listOf(lacking, 5)}, which others have.`, fix);
  }
  const isNumbered = !named && !given.conditions?.length;
  return { people, conditions: isNumbered ? { ...conditions, labels: undefined } : conditions };
}

function defaultDistance(people: Person[], warnings: Warning[]): Distance {
  const mostlyComplete = ({ runs }: Person) => runs.filter(isComplete).length >= Math.max(2, runs.length / 2);
  if (people.every(mostlyComplete)) return "crossnobis";
  if (people.some(({ runs }) => runs.length > 1)) {
    const message =
      "Too few runs hold every condition for crossnobis, so correlation distances between mean patterns were used.";
    warnings.push({ code: "no-crossnobis", message });
  }
  return "correlation";
}

function withCompleteRuns(person: Person, warnings: Warning[]): Person {
  const { id } = person;
  const runs = person.runs.filter(isComplete);
  if (runs.length < 2) {
    const problem = `Crossnobis needs two runs that hold every condition, and person ${id} has ${runs.length}.`;
    throw inputError(
      "too-few-runs",
      id,
      problem,
      "Name the column of runs with --run, or give --distance correlation.",
    );
  }
  const lost = person.runs.length - runs.length;
  if (lost) {
    warnings.push({
      code: "incomplete-runs",
      message: `Left out ${countOf(lost, "run")} of ${id} that lacked a condition.`,
    });
  }
  return { id, runs };
}

/** Repeats within a run say nothing of that run's mean, so whitening by them leaves crossnobis unbiased. */
function noiseSource(people: Person[], noise: string, warnings: Warning[]): "repeats" | "runs" {
  const spare = (cells: number[][]) => cells.reduce((sum, rows) => sum + Math.max(0, rows.length - 1), 0);
  if (people.every(({ runs }) => spare(runs.flat()) >= runs[0].length)) return "repeats";
  if (!people.every(({ runs }) => runs.filter(isComplete).length > 1)) {
    throw badOption(
      "noise",
      noise,
      "--residuals too, or patterns that are repeated: there is nothing to tell the noise by",
    );
  }
  const message =
    "The noise was estimated from the patterns themselves, which biases the distances upwards. --residuals avoids that.";
  warnings.push({ code: "noise-from-patterns", message });
  return "runs";
}

export function designOf(table: Table, given: Given, hasResiduals: boolean, warnings: Warning[]): PatternDesign {
  const found = peopleIn(table, given);
  const distance = given.distance ?? defaultDistance(found.people, warnings);
  const people = found.people.map((person) =>
    distance === "crossnobis" ? withCompleteRuns(person, warnings) : person,
  );
  const noise = given.noise ?? (!hasResiduals ? "none" : distance === "correlation" ? "diagonal" : "shrinkage");
  if (noise === "shrinkage" && distance === "correlation") {
    throw badOption(
      "noise",
      noise,
      "diagonal, or another --distance: a correlation would depend on the order of the voxels",
    );
  }
  const noiseFrom = noise === "none" ? undefined : hasResiduals ? "residuals" : noiseSource(people, noise, warnings);
  return { conditions: found.conditions, people, distance, noise, noiseFrom };
}
