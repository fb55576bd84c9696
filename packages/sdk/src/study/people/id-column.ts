import { InputError } from "../../errors.js";
import { formatOf } from "../../formats/names.js";
import type { Column, Table } from "../../formats/table.js";
import { fold, isDateOrTime, isNumber, quoted } from "../../formats/tables/cells.js";
import { listOf } from "../../wording.js";
import { keysOf, repeatsIn } from "./ids.js";

/** Names of id columns without their punctuation, surest first. */
const idNames = [
  /^participantid$/,
  /^(?:subjectid|subjid|subid|subjectkey|eid)$/,
  /^(?:subject|participant|subj|sub|ppt|pp)s?(?:id|n[or]|num|number|code|label|name)?$/,
  /^(?:srcsubjectid|patient(?:id)?|personid|pid|sid|id)$/,
  /^(?:record|study|scan|case)id$/,
];
/** The corner of asegstats2table and aparcstats2table. */
const freeSurferCorner =
  /^(?:measure:|[lr]h\.[\w.]+\.(?:area|volume|thickness|thicknessstd|meancurv|gauscurv|foldind|curvind)$)/i;

export const bareName = (name: string): string => fold(name).replace(/[^\p{L}\d]/gu, "");
export const isIdName = (name: string): boolean => idNames.some((pattern) => pattern.test(bareName(name)));
/** The others may number scans or studies, or tell patients from controls. */
export const isPersonName = (name: string): boolean =>
  isIdName(name) && !/^(?:patient|[ps]?id|(?:record|study|scan|case)id)$/.test(bareName(name));

const presentIn = ({ cells }: Column): string[] => cells.filter((cell) => cell !== null);
const sameIds = (a: Column, b: Column): boolean =>
  keysOf(a.cells.map((cell) => cell ?? "")).keys.join() === keysOf(b.cells.map((cell) => cell ?? "")).keys.join();

/** Unique text with digits in it, as no score or group is. */
function looksLikeIds(column: Column): boolean {
  const cells = presentIn(column);
  const isText = (cell: string) =>
    /\d/.test(cell) && !isNumber(cell) && !isDateOrTime(cell) && !/[./\\]/.test(cell) && formatOf(cell) === "unknown";
  const isCode = (cell: string) => /^(?:0\d+|\d{10,})$/.test(cell);
  const areIds =
    cells.filter(isText).length > cells.length / 2 || (cells.some(isCode) && cells.every((cell) => /^\d+$/.test(cell)));
  return areIds && repeatsIn(cells).length <= cells.length / 10;
}

/** The column of participant ids, if the table has one that can be told by its name or its cells. */
export function guessIdColumn(table: Table): Column | undefined {
  const { columns } = table;
  if (freeSurferCorner.test(columns[0].name)) return columns[0];
  const bareNames = columns.map(({ name }) => bareName(name));
  for (const pattern of idNames) {
    const named = columns.filter((column, i) => pattern.test(bareNames[i]) && presentIn(column).length);
    if (named.every((column) => column === named[0] || sameIds(column, named[0])) && named.length) return named[0];
    if (!named.length) continue;
    throw new InputError("which-id", {
      culprit: table.name,
      problem: `${table.name} has several columns that could hold the ids: ${listOf(named.map(({ name }) => quoted(name)))}.`,
      fix: "Choose one with --id.",
    });
  }
  const labelled = columns.find(({ cells }) => /^sub-[a-z\d]+$/i.test(cells[0] ?? ""));
  return labelled ?? (looksLikeIds(columns[0]) ? columns[0] : undefined);
}

export const noIds = (table: string, purpose: string, orElse = ""): InputError =>
  new InputError("no-ids", {
    culprit: table,
    problem: `${table} has no column of participant ids to ${purpose}.`,
    fix: `Name that column with --id${orElse}.`,
  });
