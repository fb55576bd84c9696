import type { OptionSpecs, Settings } from "../../registry/options.js";

/** How tables are read. */
export const tableOptions = {
  sheet: { kind: "text", advanced: true, description: "The sheet of an Excel workbook, by name or number" },
  decimal: {
    kind: "choice",
    choices: ["point", "comma"],
    advanced: true,
    description: "The decimal mark, for numbers such as 1,234 that can be read in two ways",
  },
  missing: {
    kind: "text",
    list: true,
    placeholder: "CODE,COLUMN=CODE",
    description: "Values that mean missing, such as -999, in every column or in one",
  },
  notMissing: {
    kind: "number",
    list: true,
    advanced: true,
    description: "Values such as 999 that look like codes for missing but are measurements",
  },
} as const satisfies OptionSpecs;

export type TableOptions = Partial<Settings<typeof tableOptions>> & {
  /** Columns that the caller will ask for. They point to the right sheet and to the header. */
  needed?: readonly string[];
};
