import { flagOf } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import { countOf, formatCount, listOf } from "../../wording.js";
import { FULL_WIDTH } from "../drawing/drawing.js";
import type { Block, Figure, Presentation, TableBlock, TextBlock } from "../presentation.js";
import { escapeMarkup as text } from "../text.js";
import { PAGE_STYLE, STYLE } from "./style.js";

export type Rendered = Map<Figure, { svg: string; phoneSvg?: string; width: number; caption: string }>;

/** The page stays small and printable; a table's own files hold every row. */
const MOST_ROWS = 100;
const LONG_CELL = 30;
const HEADINGS = ["title", "heading", "subheading"];

// Even if some text did become markup, it could neither run nor fetch anything.
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** Keeps "r = .12" and "p < .001" on one line. */
const prose = (words: string) => text(words.replace(/(?<=\b\p{L}) ([=<]) /gu, "\u00a0$1\u00a0"));
const paragraphs = (texts: string[]) => texts.map((paragraph) => `<p>${prose(paragraph)}</p>`).join("\n");
const textHtml = ({ text: words, lead }: TextBlock) =>
  lead && words.startsWith(lead)
    ? `<p><b>${prose(lead)}</b>${prose(words.slice(lead.length))}</p>`
    : paragraphs([words]);

const scrolling = (label: string, markup: string) =>
  `<div class="scroll" tabindex="0" role="group" aria-label="${label}">${markup}</div>`;

function tableHtml(table: TableBlock, number: number): string {
  const { id, caption, columns, rows, locates, shown: most = MOST_ROWS } = table;
  const shown = rows.slice(0, most);
  const classes = columns.map(({ numeric }, at) =>
    shown.some((row) => row[at].length > LONG_CELL) && !numeric ? ' class="long"' : numeric ? ' class="number"' : "",
  );
  const line = (tag: string, cells: string[]) =>
    `<tr>${cells.map((cell, at) => `<${tag}${classes[at]}>${text(cell)}</${tag}>`).join("")}</tr>`;
  const cut =
    rows.length > most ? ` The first ${most} of ${formatCount(rows.length)} rows; all are in tables/${id}.tsv.` : "";
  const grid = `<table class="${columns.length > 10 ? "widest" : columns.length > 7 ? "wide" : columns.length < 5 ? "few" : ""}">
<thead>${line(
    "th",
    columns.map(({ label }) => label),
  )}</thead>
<tbody>
${shown.map((row) => line("td", row)).join("\n")}
</tbody></table>`;
  return `<figure class="table${shown.length <= 20 ? " short" : ""}"${locates ? ` data-locates="${text(locates)}"` : ""}>
<figcaption><b>Table ${number}.</b> ${text(caption + cut)}</figcaption>
${scrolling(`Table ${number}`, grid)}
</figure>`;
}

/** A report is often shared, so files go by their last name only, and those of many people by their count. */
function settingsHtml({ settings, timing }: Envelope<object>): string {
  const show = (value: unknown): string =>
    Array.isArray(value)
      ? value.map(show).join(", ")
      : typeof value === "object"
        ? JSON.stringify(value)
        : String(value);
  const files = Object.entries(timing.paths ?? {}).map(([name, paths]) => [
    name,
    paths.length > 2 ? countOf(paths.length, "file") : listOf(paths.map((path) => path.split("/").at(-1) ?? path)),
  ]);
  const entries = [...files, ...Object.entries(settings)]
    .filter(([, value]) => value != null && show(value))
    .map(([name, value]) => `<div><dt>${text(flagOf(name).slice(2))}</dt><dd>${text(show(value))}</dd></div>`);
  return `<dl>\n${entries.join("\n")}\n</dl>`;
}

/** The report's opening and its sections. `level` is that of its title among the page's headings. */
export function partsHtml(presentation: Presentation, result: Envelope<object>, rendered: Rendered, level = 1) {
  const heading = (depth: number, words: string) =>
    `<h${level + depth} class="${HEADINGS[depth]}">${text(words)}</h${level + depth}>`;
  const section = (title: string, body: string, id?: string) =>
    `<section${id ? ` id="${id}"` : ""}>\n${heading(1, title)}\n${body}\n</section>`;
  const { title, headline, sections, methods, references } = presentation;
  const { warnings } = result;
  let [tables, figures] = [0, 0];
  const blockHtml = (block: Block): string => {
    if (block.kind === "text") return textHtml(block);
    if (block.kind === "table") return tableHtml(block, ++tables);
    const { svg = "", phoneSvg, width = 0, caption = "" } = rendered.get(block) ?? {};
    figures++;
    const picture = phoneSvg
      ? `<div class="for-phone">${phoneSvg}</div><div class="for-page">${svg}</div>`
      : scrolling(`Figure ${figures}`, svg);
    return `<figure class="picture ${block.kind}" data-figure="${text(block.id)}" style="--share: ${(width / FULL_WIDTH).toFixed(3)}">
${picture}
<figcaption><b>Figure ${figures}.</b> ${text(caption)}</figcaption>
</figure>`;
  };
  const warningList = `<ul class="warnings">\n${warnings.map(({ message }) => `<li>${text(message)}</li>`).join("\n")}\n</ul>`;
  const referenceList = references.length
    ? `\n${heading(2, "References")}\n<div class="references">${paragraphs(references)}</div>`
    : "";
  const body = [
    ...sections.map(({ title, blocks }) => section(title, blocks.map(blockHtml).join("\n"))),
    warnings.length && section("Warnings", warningList, "warnings"),
    methods.length && section("Methods", paragraphs(methods) + referenceList, "methods"),
    section("Settings", settingsHtml(result), "settings"),
  ];
  const opening = `<p class="origin">truer ${text(result.analysis)} · version ${text(result.version)}</p>
${heading(0, title)}
<div class="answer">${paragraphs(headline)}</div>
${warnings.length ? `<p class="aside">This result comes with <a href="#warnings">${countOf(warnings.length, "warning")}</a>.</p>` : ""}`;
  return { opening, sections: body.filter(Boolean).join("\n") };
}

export function pageHtml(presentation: Presentation, result: Envelope<object>, rendered: Rendered): string {
  const { opening, sections } = partsHtml(presentation, result, rendered);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text(presentation.title)}</title>
<style>${PAGE_STYLE}${STYLE}</style>
</head>
<body>
<header>
${opening}
</header>
<main>
${sections}
</main>
</body>
</html>
`;
}
