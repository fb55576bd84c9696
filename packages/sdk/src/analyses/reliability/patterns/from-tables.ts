// Trials whose patterns are files, named in tables such as the one that extract writes.
import { positionsOf } from "../../../collections.js";
import { InputError } from "../../../errors.js";
import type { Source } from "../../../formats/source.js";
import type { Column, Table } from "../../../formats/table.js";
import { columnsNamed, findColumn, selectRows } from "../../../formats/tables/columns.js";
import { fileNamedIn } from "../../../formats/tables/named-file.js";
import { readTable } from "../../../formats/tables/read-table.js";
import { gather } from "../../../study/lookup.js";
import { oneMapOf } from "../../../study/opening/open.js";
import { fileColumnsOf } from "../../../study/people/file-column.js";
import { rowsWhere } from "../../../study/people/where.js";
import { elementsIn, openImages } from "../../extract/reading/open-scans.js";
import { chooseFeatures, type RegionSources } from "../../extract/reading/space.js";
import type { ReliabilitySettings } from "../result.js";
import { type PatternLabels, runsOfLabels } from "./labelled.js";
import { sidesOf } from "./visits.js";

const FILES_AT_ONCE = 4;

const firstOf = (table: Table, names: string[]): Column | undefined =>
  names.flatMap((name) => columnsNamed(table, name))[0];

function labelsIn(table: Table, { subject, session, condition }: ReliabilitySettings): Required<PatternLabels> {
  const column = (asked: string | undefined, ...usual: string[]) =>
    (asked ? undefined : firstOf(table, usual)) ?? findColumn(table, asked ?? usual[0]);
  const run = firstOf(table, ["run", "run_id"]);
  if (!run) {
    throw new InputError("no-runs", {
      culprit: table.name,
      problem: `${table.name} has no column "run", and a trial's LDA weights must come from other runs than its own.`,
      fix: "Add a column that says which scan each trial is from.",
    });
  }
  const sessionNames = ["session", "session_id", "ses", "visit"];
  const compared = column(session, ...sessionNames);
  return {
    subject: column(subject, "participant_id", "subject"),
    session: compared,
    visit: firstOf(table, sessionNames) ?? compared,
    run,
    condition: column(condition, "condition", "trial_type"),
  };
}

function fileColumns(table: Table, asked?: string): Column[] {
  const own = asked ? [] : ["file", "file_left", "file_right"].flatMap((name) => columnsNamed(table, name));
  const columns = own.length ? own : fileColumnsOf(table, asked);
  if (own.length || columns.length === 1) return columns;
  const problem = `${table.name} has ${columns.length ? "several columns that name files" : "no column that names each trial's map"}.`;
  throw new InputError("no-maps", { culprit: table.name, problem, fix: "Name the right one with --file-column." });
}

async function trialsIn(source: Source, settings: ReliabilitySettings) {
  const whole = await readTable(source, { sheet: settings.sheet, decimal: settings.decimal, needed: ["run"] });
  const table = settings.where ? selectRows(whole, positionsOf(rowsWhere(settings.where, whole).included)) : whole;
  const labels = labelsIn(table, settings);
  const columns = fileColumns(whole, settings.fileColumn).map(({ name }) => findColumn(table, name));
  const files: Source[][] = Array.from({ length: table.rowCount }, () => []);
  for (const column of columns) {
    for (const [row, own] of files.entries()) own.push(await fileNamedIn(source, table, column, row));
  }
  return { labels, files };
}

function refuseRepeats(files: readonly Source[]): void {
  const seen = new Set<string>();
  const twice = files.find(({ name }) => seen.size === seen.add(name).size);
  if (!twice) return;
  const problem = `${twice.name} is listed for two trials, which would make noise look reliable.`;
  throw new InputError("duplicate-map", { culprit: twice.name, problem, fix: "List each trial once." });
}

export async function patternsOfTables(
  sources: readonly Source[],
  regions: RegionSources,
  settings: ReliabilitySettings,
) {
  const tables: Awaited<ReturnType<typeof trialsIn>>[] = [];
  for (const source of sources) tables.push(await trialsIn(source, settings));
  const files = tables.flatMap((table) => table.files);
  if (!files.length)
    throw new InputError("no-trials", { culprit: "--where", problem: "No trial is left.", fix: "Check --where." });
  refuseRepeats(files.flat());
  const { name: first, layout, write } = await openImages(files[0], settings);
  const { space, atlas } = await chooseFeatures(layout, regions, settings, { parcelsOnly: true });

  const readOne = async (row: number) => {
    const file = oneMapOf(await openImages(files[row], settings), settings.subMap);
    const elements = elementsIn(file, space, first);
    let pattern: Float32Array = new Float32Array(0);
    for await (const map of file.maps()) pattern = gather(map, elements);
    return pattern;
  };
  const read = async (rows: number[]) => {
    const patterns: Float32Array[] = [];
    while (patterns.length < rows.length) {
      patterns.push(...(await Promise.all(rows.slice(patterns.length, patterns.length + FILES_AT_ONCE).map(readOne))));
    }
    return patterns;
  };
  const stacked = Object.entries(tables[0].labels).map(([kind, { name }]) => [
    kind,
    { name, cells: tables.flatMap(({ labels }) => labels[kind as keyof PatternLabels].cells) },
  ]);
  const { runs, conditions } = runsOfLabels(Object.fromEntries(stacked), read);
  return { runs, sides: sidesOf(conditions, settings.contrast), space, atlas, write, warnings: [] };
}
