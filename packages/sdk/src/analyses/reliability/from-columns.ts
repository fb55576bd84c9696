// Tables with one row per person, and a column for each session or for each item of a scale.

import { positionsOf } from "../../collections.js";
import { InputError } from "../../errors.js";
import type { Source } from "../../formats/source.js";
import type { Column, Table } from "../../formats/table.js";
import { quoted } from "../../formats/tables/cells.js";
import { findColumn, lackOf, numbersOf, selectRows } from "../../formats/tables/columns.js";
import { badOption } from "../../registry/options.js";
import { type Outcome, startResult } from "../../registry/result.js";
import { compareIds } from "../../study/people/ids.js";
import { readPeople } from "../../study/people/people.js";
import type { RollCall } from "../../study/roll-call.js";
import { countOf, listOf } from "../../wording.js";
import { completeColumns, FEWEST_PEOPLE, intraclassIfDefined } from "./icc.js";
import { answersIn, checkKeying, refuseTotals } from "./items.js";
import { regionsArtefact } from "./outputs.js";
import type { Measure, ReliabilityResult, ReliabilitySettings } from "./result.js";
import { tooFewPeople } from "./trials/arrange.js";
import { columnsPicked } from "./trials/read.js";
import { reliabilityOfSum } from "./trials/within-session.js";

const sumOf = (columns: readonly number[][]): Float64Array =>
  Float64Array.from(columns[0], (_, person) => columns.reduce((sum, column) => sum + column[person], 0));

function scaleOf(items: readonly number[][]): Partial<Measure> {
  const half = (parity: number) => {
    const some = items.filter((_, at) => at % 2 === parity);
    return sumOf(some).map((sum) => sum / some.length);
  };
  return { internalConsistency: reliabilityOfSum(items), splitHalf: reliabilityOfSum([half(0), half(1)]) };
}

async function readColumns(sources: readonly Source[], settings: ReliabilitySettings) {
  const areItems = Boolean(settings.items?.length);
  const wanted = (areItems ? settings.items : settings.columns) ?? [];
  const people = await readPeople(sources, { ...settings, id: settings.subject }, wanted);
  const rows = positionsOf(people.included).sort((a, b) => compareIds(people.ids[a], people.ids[b]));
  const table = selectRows(people.table, rows);
  const columns = columnsPicked(table, wanted, people.idColumn ? [findColumn(table, people.idColumn)] : []);
  if (columns.length < 2) throw badOption(areItems ? "items" : "columns", wanted, "two or more different columns");

  const names = columns.map(({ name }) => name);
  const lack = lackOf(table, names);
  const dropped = rows.flatMap((row, at) => {
    const reason = lack(at);
    return reason ? [{ id: people.ids[row], reason }] : [];
  });
  const ids = rows.filter((_, at) => !lack(at)).map((row) => people.ids[row]);
  return { areItems, table, columns, names, ids, dropped, warnings: people.warnings };
}

export async function rollCallOfColumns(sources: readonly Source[], settings: ReliabilitySettings): Promise<RollCall> {
  const { areItems, names, ids, dropped, warnings } = await readColumns(sources, settings);
  const map = countOf(names.length, areItems ? "item" : "session");
  return { matched: ids.map((id) => ({ id, map })), dropped, warnings };
}

const reversedAmong = (items: Table, wanted: readonly string[] = []): Column[] =>
  !wanted.length || wanted.join().toLowerCase() === "none" ? [] : columnsPicked(items, wanted);

export async function reliabilityOfColumns(
  sources: readonly Source[],
  settings: ReliabilitySettings,
): Promise<Outcome<ReliabilityResult>> {
  const { areItems, table, columns, names, dropped, warnings: ofTable } = await readColumns(sources, settings);
  const finish = startResult("reliability");
  const reversed = reversedAmong({ ...table, name: "--items", columns }, settings.reverse);
  const written = areItems ? answersIn(columns, table) : columns.map((column) => numbersOf(column, table));
  const points = completeColumns(
    written.map((values, at) => (reversed.includes(columns[at]) ? values.map((value) => -value) : values)),
  );
  const subjects = points[0].length;
  if (subjects < FEWEST_PEOPLE) throw tooFewPeople(subjects, areItems ? 1 : names.length, dropped);
  if (areItems) refuseTotals(names, points);
  const icc = intraclassIfDefined(points);
  if (!icc) {
    const problem = `Everyone has the same values in ${listOf(names.map(quoted))}.`;
    throw new InputError("no-variation", { culprit: names[0], problem, fix: "Choose columns in which people differ." });
  }
  const measure: Measure = { name: listOf(names, 3), subjects, ...(areItems ? scaleOf(points) : { icc, points }) };
  const warnings = [...ofTable, ...(areItems ? checkKeying(names, points, Boolean(settings.reverse?.length)) : [])];
  return {
    result: {
      source: areItems ? "items" : "scores",
      sessions: areItems ? ["1"] : names,
      ...measure,
      dropped,
      ...finish(areItems ? { items: names, reverse: reversed.map(({ name }) => name) } : { columns: names }, warnings),
    },
    artefacts: [regionsArtefact([measure])],
  };
}
