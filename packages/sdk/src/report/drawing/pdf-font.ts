import { viewOf } from "../../formats/bytes.js";
import { subsetOf } from "./font-subset.js";
import { type Font, type Glyph, UNITS_PER_EM } from "./fonts.js";
import type { PdfFile } from "./pdf-file.js";
import { remembered } from "./remembered.js";

const hex = (code: number) => code.toString(16).padStart(4, "0");
const thousandths = (units: number) => Math.round((1e5 * units) / UNITS_PER_EM) / 100;
/** The most that one section of a character map may hold. */
const SECTION = 100;

/** Lets a reader search and copy the text. */
function toUnicode(glyphs: Glyph[]): string {
  const utf16 = (text: string) => text.replace(/[\s\S]/g, (unit) => hex(unit.charCodeAt(0)));
  const pairs = glyphs.map(({ character }, code) => `<${hex(code)}> <${utf16(character)}>`).slice(1);
  const sections: string[] = [];
  while (pairs.length) {
    const section = pairs.splice(0, SECTION);
    sections.push(`${section.length} beginbfchar\n${section.join("\n")}\nendbfchar`);
  }
  return `/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
${sections.join("\n")}
endcmap CMapName currentdict /CMap defineresource pop end end`;
}

/** The part of a font that one PDF uses. Glyphs are coded in the order of their first use. */
export class PdfFont {
  readonly #codes = new Map<Glyph, string>();

  constructor(readonly font: Font) {
    // Code 0 is kept for the empty box, which no font has a character for.
    this.stringOf([font.glyphOf("\uffff")]);
  }

  stringOf(glyphs: Glyph[]): string {
    return `<${glyphs.map((glyph) => remembered(this.#codes, glyph, () => hex(this.#codes.size))).join("")}>`;
  }

  addTo(file: PdfFile): string {
    const glyphs = [...this.#codes.keys()];
    const subset = subsetOf(this.font, glyphs);
    // Programs that join PDFs take two subsets with one name to be the same.
    const hash = subset.reduce((mixed, byte) => Math.imul(mixed ^ byte, 16777619) >>> 0, 1);
    const tag = Array.from({ length: 6 }, (_, at) => String.fromCharCode(65 + (Math.floor(hash / 26 ** at) % 26)));
    const name = `/${tag.join("")}+${this.font.name}`;
    const measure = (table: string, offset: number) =>
      thousandths(viewOf(Uint8Array.from(this.font.table(table))).getInt16(offset));
    const descriptor = file.add(`/Type /FontDescriptor /FontName ${name} /Flags 4 /ItalicAngle 0 /StemV 0
/FontBBox [${[36, 38, 40, 42].map((offset) => measure("head", offset)).join(" ")}]
/Ascent ${measure("hhea", 4)} /Descent ${measure("hhea", 6)} /CapHeight ${measure("OS/2", 88)}
/FontFile2 ${file.addStream(subset, `/Length1 ${subset.length}`)}`);
    const descendant = file.add(`/Type /Font /Subtype /CIDFontType2 /BaseFont ${name} /FontDescriptor ${descriptor}
/CIDSystemInfo <</Registry (Adobe) /Ordering (Identity) /Supplement 0>> /CIDToGIDMap /Identity
/W [0 [${glyphs.map(({ advance }) => thousandths(advance)).join(" ")}]]`);
    return file.add(`/Type /Font /Subtype /Type0 /BaseFont ${name} /Encoding /Identity-H
/DescendantFonts [${descendant}] /ToUnicode ${file.addStream(toUnicode(glyphs))}`);
  }
}
