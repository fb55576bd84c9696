import type { Block, Presentation, Warning } from "@truer/sdk";
import { intervalLines } from "./intervals.js";
import { hanging, paragraphs, wrap } from "./lines.js";
import { accent, caution, faint, strong } from "./style.js";
import { tableLines } from "./table.js";

const MOST_ROWS = 30;
const MOST_ROWS_IN_ALL = 500;

export const captionLines = (caption: string, width: number): string[] =>
  caption ? wrap(caption, width).map(faint) : [];

export const warningLines = (warnings: Pick<Warning, "message">[], width: number): string[] =>
  warnings.flatMap(({ message }) => hanging(caution("Warning: "), message, width));

function textLines({ text, lead = "" }: { text: string; lead?: string }, width: number): string[] {
  const [first, ...rest] = wrap(text, width);
  return [lead && first.startsWith(lead) ? strong(lead) + first.slice(lead.length) : first, ...rest];
}

/** Sentences, tables and intervals. The other figures have no lines here: they are for the dashboard and the report. */
export function blockLines(block: Block, width: number, showsAll = false): string[] {
  switch (block.kind) {
    case "text":
      return textLines(block, width);
    case "intervals":
      return [...intervalLines(block, width), ...captionLines(block.caption, width)];
    case "table": {
      if (!block.rows.length) return [];
      const mostRows = showsAll ? MOST_ROWS_IN_ALL : (block.shown ?? MOST_ROWS);
      const hidden = block.rows.length - mostRows;
      return [
        ...tableLines({ ...block, rows: block.rows.slice(0, mostRows) }, width),
        ...(hidden > 0 ? wrap(`… and ${hidden} more. --out writes every row.`, width) : []),
        ...captionLines(block.caption, width),
      ];
    }
    default:
      return [];
  }
}

/** A result as plain output. */
export function presentationLines({ title, headline, sections }: Presentation, warnings: Warning[], width: number) {
  const sectionLines = sections
    .filter(({ detail }) => !detail)
    .map((section) => {
      const body = paragraphs(section.blocks.filter(({ detail }) => !detail).map((block) => blockLines(block, width)));
      return body.length ? [...wrap(section.title, width).map((line) => strong(accent(line))), ...body] : [];
    });
  return paragraphs([
    wrap(title, width).map(strong),
    wrap(headline.join(" "), width),
    ...sectionLines,
    warningLines(warnings, width),
  ]);
}
