import { InputError } from "../../../errors.js";
import { checkLimit } from "../../../formats/limits.js";
import type { Source } from "../../../formats/source.js";
import type { Table } from "../../../formats/table.js";
import { columnsNamed, findColumn, placeOf, writtenNumbersOf } from "../../../formats/tables/columns.js";
import { readTable } from "../../../formats/tables/read-table.js";
import { rowsWhere } from "../../../study/people/where.js";
import { countOf, formatCount } from "../../../wording.js";
import type { ScanSettings } from "../descriptor.js";
import { runLimits } from "../limits.js";
import { seconds, type Timing } from "./timing.js";

export interface TaskEvent {
  /** Its place in the table of events, from 0. */
  row: number;
  onset: number;
  duration: number;
  /** Absent for an event that names none or fails --where. It is modelled, but yields no map. */
  condition?: string;
}

export interface Events {
  table: Table;
  /** By onset. */
  events: TaskEvent[];
  /** How many came after the scan's end. */
  trimmed: number;
}

function timesOf(table: Table, unitS: number) {
  const [onset, duration] = ["onset", "duration"].map((name) => findColumn(table, name));
  const [onsets, durations] = [onset, duration].map((column) =>
    writtenNumbersOf(column, table).map((time) => time * unitS),
  );
  const wrong = durations.findIndex((value) => value < 0 || value === Infinity);
  if (wrong >= 0) {
    const problem = `${placeOf(duration, table, wrong)} is ${durations[wrong]}.`;
    throw new InputError("bad-events", { culprit: table.name, problem, fix: "Give seconds, or 0 for an instant." });
  }
  return { onsets, durations };
}

function pastTheEnd(name: string, late: TaskEvent[], bold: string, { images, tr }: Timing): InputError {
  const last = late[late.length - 1].onset;
  const length = images * tr;
  const unit = last > 20 * length ? "Onsets must be in seconds, not milliseconds, from the first image." : "";
  return new InputError("events-past-end", {
    culprit: name,
    problem: `${countOf(late.length, "event")} in ${name} ${late.length === 1 ? "starts" : "start"} after the end of ${bold}: the last at ${seconds(last)}, while ${formatCount(images)} images of ${seconds(tr)} end at ${seconds(length)}.`,
    fix:
      unit ||
      "Check the repetition time, and that these are this run's events. If the scan was stopped early, add --trim-events.",
  });
}

export async function readEvents(source: Source, bold: string, timing: Timing, settings: ScanSettings) {
  const table = await readTable(source, { needed: ["onset", "duration"] });
  checkLimit(source.name, table.rowCount, runLimits.events, "events in one run");
  const { onsets, durations } = timesOf(table, settings.eventUnit === "images" ? timing.tr : 1);
  const name = settings.condition ?? "trial_type";
  const hasConditions = settings.condition || columnsNamed(table, name).length;
  const conditions = hasConditions ? findColumn(table, name).cells : undefined;
  const included = settings.where ? rowsWhere(settings.where, table).included : undefined;
  const all = Array.from(onsets, (onset, row): TaskEvent => {
    const condition = conditions ? (conditions[row] ?? undefined) : "event";
    return { row, onset, duration: durations[row] || 0, condition: included?.[row] === false ? undefined : condition };
  })
    .filter(({ onset }) => !Number.isNaN(onset))
    .sort((a, b) => a.onset - b.onset);
  // Slice timing moves the first image within its own repetition, which does not lengthen the scan.
  const end = timing.images * timing.tr + Math.floor(timing.start / timing.tr) * timing.tr;
  const late = all.filter(({ onset }) => onset >= end);
  // An instant that marks the run's end is no sign of a wrong clock.
  const isAstray = late.some(({ onset }) => onset > end + timing.tr / 2) || late.length > 1;
  if (isAstray && !settings.trimEvents) throw pastTheEnd(source.name, late, bold, timing);
  return { table, events: all.slice(0, all.length - late.length), trimmed: late.length } satisfies Events;
}
