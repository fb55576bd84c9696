import { type Artefact, textArtefact } from "../formats/source.js";
import type { Envelope } from "../registry/result.js";
import { pageHtml, partsHtml, type Rendered } from "./documents/html.js";
import { latexTable } from "./documents/latex.js";
import { methodsMarkdown } from "./documents/markdown.js";
import { STYLE } from "./documents/style.js";
import { tsvTable } from "./documents/tsv.js";
import { PHONE_WIDTH } from "./drawing/drawing.js";
import { svgOf } from "./drawing/svg.js";
import { drawFigure, reflows } from "./figures/index.js";
import type { Background } from "./pixels/backdrop.js";
import type { Figure, Presentation } from "./presentation.js";

function once<T>(make: () => T): () => T {
  let made: T;
  return () => (made ??= make());
}

/** Ids become file names, so nothing in one may leave the folder. */
const stemOf = ({ id }: { id: string }) => id.replace(/[^\w-]/g, "_");
const encode = (text: string) => new TextEncoder().encode(text);

export function renderFigure(figure: Figure, background?: Background) {
  const drawn = once(() => drawFigure(figure, background));
  const svg = once(() => svgOf(drawn().drawing, drawn().caption));
  return { figure, drawn, svg };
}

const blocksOf = ({ sections }: Presentation) => sections.flatMap((section) => section.blocks);

export const figuresOf = (presentation: Presentation, background?: Background) =>
  blocksOf(presentation).flatMap((block) =>
    block.kind === "table" || block.kind === "text" ? [] : renderFigure(block, background),
  );

type Figures = ReturnType<typeof figuresOf>;

async function renderAll(figures: Figures): Promise<Rendered> {
  const rendered: Rendered = new Map();
  for (const { figure, drawn, svg } of figures) {
    const { drawing, caption } = drawn();
    const narrow = drawing.width > PHONE_WIDTH && reflows(figure) && drawFigure(figure, undefined, PHONE_WIDTH).drawing;
    const phoneSvg = narrow ? await svgOf(narrow, caption) : undefined;
    rendered.set(figure, { svg: await svg(), phoneSvg, width: drawing.width, caption });
  }
  return rendered;
}

export const pageOf = async (presentation: Presentation, result: Envelope<object>, figures: Figures) =>
  pageHtml(presentation, result, await renderAll(figures));

export async function fragmentOf(presentation: Presentation, result: Envelope<object>, figures: Figures) {
  const { opening, sections } = partsHtml(presentation, result, await renderAll(figures), 2);
  return `<style>${STYLE}</style>\n${opening}\n${sections}`;
}

export function artefactsOf(presentation: Presentation, result: Envelope<object>, background?: Background): Artefact[] {
  const tables = blocksOf(presentation).filter((block) => block.kind === "table");
  const figures = figuresOf(presentation, background);
  return [
    { name: "report.html", bytes: async () => encode(await pageOf(presentation, result, figures)) },
    ...(presentation.methods.length ? [textArtefact("methods.md", () => methodsMarkdown(presentation))] : []),
    ...tables.flatMap((table) => [
      textArtefact(`tables/${stemOf(table)}.tsv`, () => tsvTable(table)),
      textArtefact(`tables/${stemOf(table)}.tex`, () => latexTable(table)),
    ]),
    ...figures.flatMap(({ figure, drawn, svg }) =>
      Object.entries({
        svg: async () => encode(await svg()),
        pdf: async () => (await import("./drawing/pdf.js")).pdfOf(drawn().drawing),
        png: async () => (await import("./drawing/raster.js")).printPngOf(drawn().drawing),
      }).map(([extension, bytes]) => ({ name: `figures/${stemOf(figure)}.${extension}`, bytes })),
    ),
  ];
}
