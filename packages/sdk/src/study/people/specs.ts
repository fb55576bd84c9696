import { tableOptions } from "../../formats/tables/specs.js";
import type { InputSpecs } from "../../registry/analysis.js";
import type { OptionSpecs, Settings } from "../../registry/options.js";

export const peopleInputs = {
  table: {
    holds: "table",
    many: true,
    required: true,
    description: "Table with one row per person; several are joined by id",
  },
  ids: { holds: "table", advanced: true, description: "The id of each map in a stack, one per line" },
} as const satisfies InputSpecs;

/** Who is analysed, and how maps meet rows. */
export const peopleOptions = {
  where: { kind: "text", placeholder: "RULE", description: 'Analyse a subgroup, such as "age >= 18 and sex = F"' },
  id: { kind: "column", advanced: true, description: "The column of participant ids, if it is not found on its own" },
  fileColumn: { kind: "column", advanced: true, description: "The column that names each person's map" },
  entities: {
    kind: "text",
    list: true,
    advanced: true,
    placeholder: "KEY=VALUE",
    description: "Keep the BIDS files with these entities, such as task=faces,stat=effect",
  },
  byOrder: { kind: "flag", default: false, description: "Pair maps that have no ids with rows, in order" },
  ...tableOptions,
} as const satisfies OptionSpecs;

export type PeopleSettings = Settings<typeof peopleOptions>;
