import { InputError, type Warning } from "../../errors.js";
import type { Source } from "../../formats/source.js";
import type { Column } from "../../formats/table.js";
import { quoted } from "../../formats/tables/cells.js";
import { findColumn, writtenNumbersOf } from "../../formats/tables/columns.js";
import { readTable } from "../../formats/tables/read-table.js";
import type { TableOptions } from "../../formats/tables/specs.js";
import type { OptionSpec } from "../../registry/options.js";
import { listOf } from "../../wording.js";
import type { ClaimRow } from "./audit.js";
import { claimOptions } from "./descriptor.js";

const LABELS = ["label", "claim", "study", "paper", "id", "name"];

/** "Chosen by", "chosen_by" and "chosenBy" are one name. */
const bare = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");

/** One claim per row. Columns are named like the options, but for the two reliabilities, which have one each. */
export async function readClaims(
  source: Source,
  options: TableOptions & { reliability?: number[] },
): Promise<{ claims: ClaimRow[]; warnings: Warning[] }> {
  const table = await readTable(source, { ...options, needed: ["r"] });
  findColumn(table, "r");
  const unread = new Set(table.columns);
  const take = (name: string): Column | undefined => {
    const found = table.columns.filter((column) => bare(column.name) === bare(name));
    if (found.length > 1) {
      const problem = `${table.name} has ${found.length} columns for ${name}.`;
      throw new InputError("ambiguous-column", { culprit: name, problem, fix: "Keep one of them." });
    }
    unread.delete(found[0]);
    return found[0];
  };
  const valuesOf = (name: string, { kind, list }: Pick<OptionSpec, "kind" | "list">) => {
    const column = take(name);
    if (!column) return [];
    if (kind === "choice") return column.cells.map((cell) => cell?.replace(/[\s_]+/g, "-"));
    if (list) return column.cells.map((cell) => cell?.split(/\s*[,x×]\s*/));
    return Array.from(writtenNumbersOf(column, table), (value) => (Number.isNaN(value) ? undefined : value));
  };

  const labels = LABELS.map(take).find(Boolean)?.cells;
  const columns = Object.entries(claimOptions).map(([name, spec]) => [name, valuesOf(name, spec)] as const);
  const reliabilities = ["reliability_score", "reliability_brain"].map((name) => valuesOf(name, { kind: "number" }));
  const claims = Array.from({ length: table.rowCount }, (_, row) => {
    const pair = reliabilities.map((values, side) => values[row] ?? options.reliability?.[side]);
    const stated = reliabilities.some((values) => values[row] !== undefined);
    return {
      ...Object.fromEntries(columns.map(([name, values]) => [name, values[row]])),
      ...(stated && { reliability: pair.filter((value) => value !== undefined) }),
      label: labels?.[row] ?? undefined,
    } as ClaimRow;
  });
  const names = [...unread].map((column) => quoted(column.name));
  const message = `These columns of ${table.name} are not named like an option, so they were not used: ${listOf(names)}.`;
  return { claims, warnings: names.length ? [{ code: "unused-columns", message }] : [] };
}
