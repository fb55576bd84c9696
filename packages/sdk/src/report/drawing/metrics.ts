// Text widths without loading a font. Arimo, Arial and Helvetica share them, so layouts hold in any viewer.
import { plainText } from "../text.js";
import { TEXT_SIZE } from "./drawing.js";

/** Thousandths of the font size, from the space to the tilde. */
const REGULAR = [
  278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
  556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833,
  722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556,
  556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334,
  260, 334, 584,
];
const BOLD = [
  278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
  556, 556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667, 611, 778, 722, 278, 556, 722, 611, 833,
  722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 333, 278, 333, 584, 556, 333, 556, 611, 556, 611,
  556, 333, 611, 611, 278, 278, 556, 278, 889, 611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389,
  280, 389, 584,
];
const SIGNS: Record<string, number> = {
  "−": 584,
  "–": 556,
  "±": 549,
  "×": 584,
  "²": 333,
  "³": 333,
  "·": 333,
  "’": 278,
};

type Font = { size?: number; bold?: boolean };

/** Letters of other alphabets get a generous width. */
function advanceOf(character: string, bold?: boolean): number {
  const code = character.normalize("NFD").charCodeAt(0);
  return (bold ? BOLD : REGULAR)[code - 32] ?? SIGNS[character] ?? (code < 0x530 ? 760 : 1000);
}

export function textWidth(text: string, { size = TEXT_SIZE, bold }: Font = {}): number {
  let width = 0;
  for (const character of plainText(text)) width += advanceOf(character, bold);
  return (width * size) / 1000;
}

export const widest = (texts: string[], font?: Font): number =>
  texts.reduce((most, text) => Math.max(most, textWidth(text, font)), 0);

/** Shortens in the middle, since long names tend to differ at their ends. */
export function fitText(text: string, width: number, font?: Font): string {
  if (textWidth(text, font) <= width + 1e-6) return text;
  const characters = [...text];
  for (let kept = Math.min(characters.length - 1, Math.ceil(width)); kept > 1; kept--) {
    const short = [...characters.slice(0, Math.ceil(kept / 2)), "…", ...characters.slice(-(kept >> 1))].join("");
    if (textWidth(short, font) <= width) return short;
  }
  return "…";
}

/** Breaks at spaces into at most `most` lines, and shortens any line that is still too wide. */
export function wrapText(text: string, width: number, most: number, font?: Font): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length === most || (lines.length && textWidth(joined, font) <= width + 1e-6))
      lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines.map((line) => fitText(line, width, font));
}
