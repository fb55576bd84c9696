// Reads the glyphs of the two bundled TrueType files, and only those that are asked for.
// A general font library takes longer to load than a small report takes to write. The tests compare this with one.
import regular from "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf?inline";
import bold from "@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf?inline";
import { ANCHOR_SHARE, type TextShape } from "./drawing.js";
import { remembered } from "./remembered.js";

export const UNITS_PER_EM = 2048;

/** A point that is not on the curve is the control point of a quadratic. */
export type Contour = { x: number; y: number; onCurve: boolean }[];

export interface Glyph {
  character: string;
  advance: number;
  contours: Contour[];
}

const POINT = { onCurve: 1, shortX: 2, shortY: 4, repeats: 8, sameOrPositiveX: 16, sameOrPositiveY: 32 };
const PART = { wideOffsets: 1, oneScale: 8, more: 32, twoScales: 64, matrix: 128 };

/** Big-endian numbers from a string with one character for each byte. */
function cursorOn(file: string, start: number) {
  let at = start;
  const u8 = () => file.charCodeAt(at++);
  const u16 = () => (u8() << 8) | u8();
  return {
    u8,
    u16,
    i8: () => (u8() << 24) >> 24,
    i16: () => (u16() << 16) >> 16,
    u32: () => u16() * 0x10000 + u16(),
    skip(bytes: number) {
      at += bytes;
    },
  };
}

type Cursor = ReturnType<typeof cursorOn>;

function simpleContours(read: Cursor, count: number): Contour[] {
  const ends = Array.from({ length: count }, () => read.u16() + 1);
  read.skip(read.u16());
  const flags: number[] = [];
  while (flags.length < ends[count - 1]) {
    const flag = read.u8();
    for (let more = flag & POINT.repeats ? read.u8() : 0; more >= 0; more--) flags.push(flag);
  }
  const coordinates = (short: number, sameOrPositive: number) => {
    let value = 0;
    return flags.map((flag) => {
      if (flag & short) value += flag & sameOrPositive ? read.u8() : -read.u8();
      else if (!(flag & sameOrPositive)) value += read.i16();
      return value;
    });
  };
  const xs = coordinates(POINT.shortX, POINT.sameOrPositiveX);
  const ys = coordinates(POINT.shortY, POINT.sameOrPositiveY);
  const points = flags.map((flag, at) => ({ x: xs[at], y: ys[at], onCurve: !!(flag & POINT.onCurve) }));
  return ends.map((end, at) => points.slice(ends[at - 1], end));
}

export class Font {
  readonly #file: string;
  readonly #tables = new Map<string, { start: number; length: number }>();
  readonly #glyphs = new Map<string, Glyph>();

  constructor(
    readonly name: string,
    dataUrl: string,
  ) {
    this.#file = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
    const count = cursorOn(this.#file, 4).u16();
    for (let entry = 12; entry < 12 + 16 * count; entry += 16) {
      const { u32 } = cursorOn(this.#file, entry + 8);
      this.#tables.set(this.#file.slice(entry, entry + 4), { start: u32(), length: u32() });
    }
  }

  /** A copy of a table's bytes. */
  table(tag: string): number[] {
    return Array.from({ length: this.#tables.get(tag)?.length ?? 0 }, this.#read(tag, 0).u8);
  }

  /** A character that the font lacks gets its empty box. */
  glyphOf(character: string): Glyph {
    return remembered(this.#glyphs, character, () => {
      const id = this.#idOf(character.codePointAt(0) ?? 0);
      return { character, advance: this.#read("hmtx", 4 * id).u16(), contours: this.#contoursOf(id) };
    });
  }

  #read(tag: string, offset: number): Cursor {
    return cursorOn(this.#file, (this.#tables.get(tag)?.start ?? 0) + offset);
  }

  /** The first character map of both files has format 4: four arrays with an entry for each range of characters. */
  #idOf(code: number): number {
    const map = this.#read("cmap", 8).u32();
    const arrayBytes = this.#read("cmap", map + 6).u16();
    const ends = this.#read("cmap", map + 14);
    for (let range = 0; range < arrayBytes; range += 2) {
      if (ends.u16() < code) continue;
      const places = [1, 2, 3].map((array) => map + 16 + array * arrayBytes + range);
      const [first, shift, offset] = places.map((place) => this.#read("cmap", place).u16());
      if (code < first) return 0;
      const id = offset ? this.#read("cmap", places[2] + offset + 2 * (code - first)).u16() : code;
      return offset && !id ? 0 : (id + shift) & 0xffff;
    }
    return 0;
  }

  #contoursOf(id: number): Contour[] {
    const { u32 } = this.#read("loca", 4 * id);
    const start = u32();
    if (u32() === start) return [];
    const read = this.#read("glyf", start);
    const count = read.i16();
    read.skip(8);
    return count < 0 ? this.#joinedContours(read) : simpleContours(read, count);
  }

  /** A glyph made of others, such as a letter and its accent. */
  #joinedContours(read: Cursor): Contour[] {
    const [flags, id] = [read.u16(), read.u16()];
    const [dx, dy] = [0, 1].map(flags & PART.wideOffsets ? read.i16 : read.i8);
    const factor = () => read.i16() / 0x4000;
    const xx = flags & (PART.oneScale | PART.twoScales | PART.matrix) ? factor() : 1;
    const [xy, yx] = flags & PART.matrix ? [factor(), factor()] : [0, 0];
    const yy = flags & (PART.twoScales | PART.matrix) ? factor() : xx;
    const placed = this.#contoursOf(id).map((contour) =>
      contour.map(({ x, y, onCurve }) => ({ x: xx * x + yx * y + dx, y: xy * x + yy * y + dy, onCurve })),
    );
    return flags & PART.more ? [...placed, ...this.#joinedContours(read)] : placed;
  }
}

export const fonts = { regular: new Font("Arimo-Regular", regular), bold: new Font("Arimo-Bold", bold) };

/** A text's glyphs, and where the first one starts, in points. */
export function typeset({ text, x, y, size, bold, anchor, turned }: TextShape) {
  const font = bold ? fonts.bold : fonts.regular;
  const glyphs = [...text].map((character) => font.glyphOf(character));
  const before = (ANCHOR_SHARE[anchor] * glyphs.reduce((sum, { advance }) => sum + advance, 0) * size) / UNITS_PER_EM;
  return { font, glyphs, x: turned ? x : x - before, y: turned ? y + before : y };
}
