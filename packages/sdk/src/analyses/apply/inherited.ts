// Sites and families carry over from the model, as its covariates do: ignoring them makes p too small.
import type { Warning } from "../../errors.js";
import type { Table } from "../../formats/table.js";
import { categoryOf, columnsNamed } from "../../formats/tables/columns.js";
import { flagOf } from "../../registry/options.js";

const KINDS = ["site", "family"] as const;
type Named = { site?: string; family?: string; ignoreGroups?: boolean };

/** The model's columns of the kinds that are not named for this cohort. */
export const unnamedOf = (design: Named | undefined, settings: Named) =>
  KINDS.flatMap((kind) =>
    design?.[kind] && settings[kind] === undefined && !settings.ignoreGroups ? { kind, name: design[kind] } : [],
  );

/** A cohort from one site has nothing to adjust for. */
const variesIn = (table: Table, name: string) =>
  columnsNamed(table, name).some((column) => categoryOf(column, table).levels.length > 1);

export function withInherited<S extends Named>(design: Named | undefined, tables: Table[], settings: S): S {
  const inherited = unnamedOf(design, settings).filter(({ name }) => tables.some((table) => variesIn(table, name)));
  return { ...settings, ...Object.fromEntries(inherited.map(({ kind, name }) => [kind, name])) };
}

export const absentColumns = (design: Named, table: Table, settings: Named): Warning[] =>
  unnamedOf(design, settings)
    .filter(({ name }) => !columnsNamed(table, name).length)
    .map(({ kind, name }) => ({
      code: `no-${kind}`,
      message: `The model's ${kind} column, "${name}", is not in this table. If this cohort has one, give ${flagOf(kind)}.`,
    }));
