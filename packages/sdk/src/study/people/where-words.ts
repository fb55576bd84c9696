import { fold } from "../../formats/tables/cells.js";
import { countOf } from "../../wording.js";
import { isPersonName } from "./id-column.js";

const WORD = /"[^"]*"|'[^']*'|`[^`]*`|[^\s<>=(),&|!≤≥≠"`]+/.source;
const COMPARISON = new RegExp(
  `(?<![^\\s(&|!])(${WORD})(\\s*(?:==?|!=|<>|≠)\\s*|\\s+(?:not\\s+)?in\\s*)(\\([^()]*\\)|${WORD})`,
  "gi",
);

/** A rule of --where for a paper: the people that it picks or leaves out by id are only counted. */
export const withoutIds = (rule: string, idColumn?: string): string =>
  rule.replace(COMPARISON, (whole, column: string, operator: string, values: string) => {
    const name = column.replace(/^["'`]|["'`]$/g, "");
    const namesPeople =
      isPersonName(name) || /^[ps]?id$/i.test(name) || fold(name) === fold(idColumn ?? "") || /\bsub-/i.test(values);
    return namesPeople ? `${column}${operator}(${countOf(values.split(",").length, "id")})` : whole;
  });
