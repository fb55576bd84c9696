// From tables with one row per trial, or per person and session, to labelled arrays.
import { positionsOf } from "../../../collections.js";
import { InputError, type Warning } from "../../../errors.js";
import type { Source } from "../../../formats/source.js";
import type { Column, Table } from "../../../formats/table.js";
import { fold, quoted } from "../../../formats/tables/cells.js";
import {
  categoryOf,
  columnsNamed,
  findColumn,
  numbersOf,
  placeOf,
  selectRows,
} from "../../../formats/tables/columns.js";
import { declareMissing } from "../../../formats/tables/declare-missing.js";
import { missingOption } from "../../../registry/options.js";
import { pickNames } from "../../../study/opening/feature-names.js";
import { guessIdColumn, isIdName, noIds } from "../../../study/people/id-column.js";
import { keysOf } from "../../../study/people/ids.js";
import { readPeople } from "../../../study/people/people.js";
import { readStacked } from "../../../study/people/stacked-tables.js";
import { rowsWhere } from "../../../study/people/where.js";
import { countOf, formatCount } from "../../../wording.js";
import { reliabilityOptions } from "../descriptor.js";
import type { ReliabilitySettings } from "../result.js";
import type { Labels, TrialLabels } from "./arrange.js";
import type { PersonScores, TrialRegion } from "./from-trials.js";

const SESSION_NAME = /^(?:session|sess|ses|visit|timepoint|time point)(?:[_ -]?(?:id|number|num|no))?$/;
const CONDITION_NAME = /^(?:condition|cond|trial[_ -]?type)$/;

export interface ReadTrials {
  labels: TrialLabels;
  regions: TrialRegion[];
  score?: PersonScores;
  warnings: Warning[];
}

/** The columns that names or patterns such as lh_* pick, in the order given. */
export function columnsPicked(table: Table, wanted: readonly string[], spared: readonly Column[] = []): Column[] {
  const isPattern = (name: string) => /^!|[*?]/.test(name) && !columnsNamed(table, name).length;
  if (!wanted.some(isPattern)) return [...new Set(wanted.map((name) => findColumn(table, name)))];
  const free = table.columns.filter((column) => !spared.includes(column));
  const { picked } = pickNames(
    free.map(({ name }) => name),
    wanted,
  );
  const chosen = new Set(picked);
  return free.filter(({ name }) => chosen.has(name));
}

const labelsOf = (column: Column): Labels => ({ name: column.name, ...categoryOf(column) });

/** sub-07 in one file and 7 in another are one person. */
function subjectsOf(column: Column): Labels {
  const { levels, codes } = categoryOf(column);
  const { keys } = keysOf(levels);
  const places = new Map([...new Set(keys)].map((key, place) => [key, place]));
  const firstSpelling = new Map(keys.map((key, level) => [key, levels[level]] as const).toReversed());
  return {
    name: column.name,
    levels: [...places.keys()].map((key) => firstSpelling.get(key) ?? key),
    codes: codes.map((level) => places.get(keys[level]) ?? -1),
  };
}

function subjectColumnOf(table: Table, asked?: string): Column {
  if (asked) return findColumn(table, asked);
  const named = table.columns.filter(({ name }) => isIdName(name));
  const column = named.length > 1 ? undefined : (named[0] ?? guessIdColumn(table));
  if (column) return column;
  const problem = `${table.name} has ${named.length ? "several columns that could hold the" : "no column of"} participant ids.`;
  throw new InputError("no-ids", { culprit: "--subject", problem, fix: "Name the right column with --subject." });
}

/** A column that is found by its name counts only if it tells trials apart. */
function columnCalled(table: Table, pattern: RegExp, asked?: string): Column | undefined {
  if (asked) return findColumn(table, asked);
  return table.columns.find((column) => pattern.test(fold(column.name)) && categoryOf(column).levels.length > 1);
}

const RESPONSE_TIME = /(?:^|[._ ])(?:rt|(?:reaction|response)[._ ]?time)(?:$|[._ ]\(?m?s(?:ec)?\)?$)/i;

/** E-Prime and others write a time of 0 for a trial with no response. */
function measuresIn(column: Column, table: Table): Float64Array {
  const values = numbersOf(column, table);
  const zero = RESPONSE_TIME.test(column.name) && !values.some((value) => value < 0) ? values.indexOf(0) : -1;
  if (zero < 0 || column.kept?.includes(0)) return values;
  throw new InputError("missing-code", {
    culprit: column.name,
    problem: `${placeOf(column, table, zero)} is 0, which as a response time usually means no response.`,
    fix: `If so, add --missing ${quoted(`${column.name}=0`)}. If it is real, add --not-missing=0.`,
  });
}

function scoreInTrials(table: Table, name: string, subject: Labels): PersonScores {
  const column = findColumn(table, name);
  const values = new Float64Array(subject.levels.length).fill(Number.NaN);
  numbersOf(column, table).forEach((value, row) => {
    const person = subject.codes[row];
    if (person < 0 || Number.isNaN(value)) return;
    if (Number.isNaN(values[person])) values[person] = value;
    if (values[person] === value) return;
    throw new InputError("score-varies", {
      culprit: column.name,
      problem: `${quoted(column.name)} is both ${values[person]} and ${value} for ${subject.levels[person]}, but a score is one number per person.`,
      fix: "Put each person's score in a table of its own, and give that with --table.",
    });
  });
  return { name: column.name, ids: subject.levels, values };
}

async function scoreInTable(sources: readonly Source[], name: string, settings: ReliabilitySettings) {
  const { table, ids, idColumn } = await readPeople(sources, { ...settings, where: undefined }, [name]);
  if (!idColumn) throw noIds(table.name, "pair its scores with the trials", " in both, or call it participant_id");
  const column = findColumn(table, name);
  return { name: column.name, ids, values: numbersOf(column, table) };
}

export async function readTrials(
  sources: readonly Source[],
  people: readonly Source[] | undefined,
  settings: ReliabilitySettings,
): Promise<ReadTrials> {
  const { value, sheet, decimal, where } = settings;
  if (!value?.length) throw missingOption("value", reliabilityOptions.value.description);
  const needed = [...value, settings.subject, settings.session, settings.condition].filter(
    (name) => name !== undefined,
  );
  const written = await readStacked(sources, { sheet, decimal, needed });
  const idColumn = subjectColumnOf(written, settings.subject);
  let table = declareMissing(written, settings, idColumn);

  const warnings: Warning[] = [];
  if (where) {
    const kept = positionsOf(rowsWhere(where, table, idColumn).included);
    const share = `${formatCount(kept.length)} of ${countOf(table.rowCount, "row")}`;
    warnings.push({ code: "subgroup", message: `${share} meet ${quoted(where)}.` });
    table = selectRows(table, kept);
  }
  const subjectColumn = findColumn(table, idColumn.name);
  const session = columnCalled(table, SESSION_NAME, settings.session);
  const condition =
    settings.condition || settings.contrast ? columnCalled(table, CONDITION_NAME, settings.condition) : undefined;
  const labels = {
    subject: subjectsOf(subjectColumn),
    session: session && labelsOf(session),
    condition: condition && labelsOf(condition),
  };
  const spared = [subjectColumn, session, condition].filter((column) => column !== undefined);
  const regions = columnsPicked(table, value, spared).map((column) => ({
    name: column.name,
    values: measuresIn(column, table),
  }));
  const { score: name } = settings;
  const score =
    name && (people?.length ? await scoreInTable(people, name, settings) : scoreInTrials(table, name, labels.subject));
  return { labels, regions, score: score || undefined, warnings };
}
