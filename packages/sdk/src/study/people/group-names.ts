import type { Column, Table } from "../../formats/table.js";
import { columnsNamed } from "../../formats/tables/columns.js";
import { bareName, isPersonName } from "./id-column.js";

/** What columns of groups are called, in lower case and without punctuation. */
export const groupNames = {
  family: /^(?:family|(?:rel)?fam(?:ily)?(?:id|n[or]|num|number|code)|fid|(?:twin)?pairid|twinpair|sibship(?:id)?)$/,
  familyType: /^(?:zygosity|familytype)$/,
  run: /^(?:run|chunk)(?:s|id|n[or]|num|number|index)?$/,
  site: /^(?:scan|scanning|imaging|study|assessment)?(?:site|centre|center)(?:id|idl|n[or]|num|number|code|name)?$/,
};

export const namesGroups = (name: string): boolean =>
  isPersonName(name) || Object.values(groupNames).some((pattern) => pattern.test(bareName(name)));

export const runColumnOf = (table: Table): Column | undefined =>
  columnsNamed(table, "run")[0] ?? table.columns.find(({ name }) => groupNames.run.test(bareName(name)));
