// A labelled matrix, two characters to a cell.
import type { MatrixFigure } from "@truer/sdk";
import { matrixShades } from "@truer/sdk/report";
import { clip, padStart } from "../../text/lines.js";
import { faint } from "../../text/style.js";
import type { Size } from "../screen.js";
import { hasColours, inColour, valueText } from "./picture.js";

const SHADES = "·░▒▓█";
const LABEL_WIDTH = 14;

export function matrixLines(figure: MatrixFigure, { width, height }: Size): string[] {
  const { labels, unit } = figure;
  const { low, high, shareAt, colourOf } = matrixShades(figure);
  const shown = Math.max(1, Math.min(labels.length, height - 1, Math.floor((width - LABEL_WIDTH - 1) / 2)));
  const cell = (share?: number) => {
    if (share === undefined) return "  ";
    return hasColours() ? inColour(colourOf(share), "██") : SHADES[Math.round(share * (SHADES.length - 1))].repeat(2);
  };
  const rows = Array.from({ length: shown }, (_, row) => {
    const label = clip(labels[Math.floor(((row + 0.5) * labels.length) / shown)], LABEL_WIDTH);
    const cells = Array.from({ length: shown }, (_, column) => cell(shareAt(row, column, shown)));
    return `${faint(padStart(label, LABEL_WIDTH))} ${cells.join("")}`;
  });
  const key = `${valueText(low)} ${[0, 0.25, 0.5, 0.75, 1].map(cell).join("")} ${valueText(high)}`;
  return [...rows, `${key}  ${faint(clip(unit, Math.max(1, width - 30)))}`];
}
