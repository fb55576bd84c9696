// Lays any presentation out as pages. Nothing here knows which analysis it came from.
import type { Block, Section, TableBlock } from "@truer/sdk";
import { intervalLines } from "../../text/intervals.js";
import { paragraphs, wrap } from "../../text/lines.js";
import { blockLines, captionLines, warningLines } from "../../text/presentation.js";
import { faint, strong } from "../../text/style.js";
import { histogramLines } from "../figures/histogram.js";
import { matrixLines } from "../figures/matrix.js";
import { curveLines, mapLines, scatterLines } from "../figures/plot.js";
import type { Screen, Size } from "../screen.js";
import type { Shown } from "../session/session.js";
import { BrainPage } from "./brain.js";
import { ScrollPage } from "./scroll.js";

const WIDEST_TEXT = 110;
const TALLEST_FIGURE = 24;

function linesOf(block: Block, size: Size): string[] {
  const width = Math.min(size.width, WIDEST_TEXT);
  if (block.kind === "text" || block.kind === "intervals") return blockLines(block, width);
  if (block.kind === "table") return blockLines(block, size.width, true);
  if (block.kind === "brain") return [];
  const caption = captionLines(block.caption, width);
  const room = { width, height: Math.min(TALLEST_FIGURE, size.height - Math.min(4, caption.length)) };
  if (block.kind === "matrix") return [...matrixLines(block, room), ...caption];
  if (block.kind === "map") return [...mapLines(block, room), ...caption];
  if (block.kind === "scatter") return [...scatterLines(block, room), ...caption];
  if (block.kind === "curves") return [...curveLines(block, room), ...caption];
  return [...histogramLines(block, { width, height: Math.max(10, Math.round(0.7 * room.height)) }), ...caption];
}

const isWords = ({ kind }: Block) => kind === "text" || kind === "table";

/** The answer, the warnings, and the first figure of estimates or else the first section's words. */
function summaryPage({ presentation, warnings }: Shown): Screen {
  const estimates = presentation.sections.flatMap(({ blocks }) => blocks).find((block) => block.kind === "intervals");
  const firstSection = !estimates && presentation.sections[0];
  return new ScrollPage(
    warnings.length ? `Summary, ${warnings.length} warning${warnings.length > 1 ? "s" : ""}` : "Summary",
    (size) => {
      const width = Math.min(size.width, WIDEST_TEXT);
      return paragraphs([
        [
          ...(size.height > 21 || !estimates ? wrap(presentation.title, width).map(strong) : []),
          ...wrap(presentation.headline.join(" "), width),
        ],
        estimates ? intervalLines(estimates, width) : [],
        warningLines(warnings, width),
        ...(firstSection ? firstSection.blocks.filter(isWords).map((block) => linesOf(block, size)) : []),
      ]);
    },
  );
}

export function pagesOf(shown: Shown): Screen[] {
  const { sections, methods, references } = shown.presentation;
  const blocks = sections.flatMap((section) => section.blocks);
  const tableOf = (id: string) =>
    blocks.find((block): block is TableBlock => block.kind === "table" && block.locates === id);
  const isInSummary = (section: Section) => section === sections[0] && !blocks.some(({ kind }) => kind === "intervals");

  function pagesOfSection(section: Section): Screen[] {
    const brains = section.blocks.filter((block) => block.kind === "brain");
    const others = section.blocks.filter(
      (block) => block.kind !== "brain" && !(isInSummary(section) && isWords(block)),
    );
    const draw = (size: Size) => paragraphs(others.map((block) => linesOf(block, size)));
    if (!brains.length) return others.length ? [new ScrollPage(section.title, draw)] : [];
    return brains.map((figure) => {
      const words = (size: Size) =>
        paragraphs([draw(size), captionLines(figure.caption, Math.min(size.width, WIDEST_TEXT))]);
      return new BrainPage(section.title, figure, words, tableOf(figure.id), shown.background);
    });
  }
  const methodsPage = new ScrollPage("Methods", (size) => {
    const width = Math.min(size.width, WIDEST_TEXT);
    return paragraphs([
      ...methods.map((text) => wrap(text, width)),
      ...references.map((text) => wrap(text, width).map(faint)),
    ]);
  });
  return [summaryPage(shown), ...sections.flatMap(pagesOfSection), ...(methods.length ? [methodsPage] : [])];
}
