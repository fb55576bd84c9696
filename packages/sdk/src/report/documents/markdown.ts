import type { Presentation } from "../presentation.js";
import { plainText } from "../text.js";

// Only marks that could take effect are escaped, so that "p < .001" and "age_years" paste cleanly as plain text too.
const ACTIVE = /[\\`*[\]~${}@^]|<(?! )|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;

export const escapeMarkdown = (text: string): string =>
  plainText(text)
    .trim()
    .replace(ACTIVE, "\\$&")
    .replace(/^([#>+=|-])|^(\d+)([.)])/, "$2\\$1$3");

export function methodsMarkdown({ methods, references }: Presentation): string {
  const part = (title: string, paragraphs: string[]) =>
    paragraphs.length ? [`# ${title}`, ...paragraphs.map(escapeMarkdown)] : [];
  return `${[...part("Methods", methods), ...part("References", references)].join("\n\n")}\n`;
}
