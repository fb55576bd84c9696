import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { create } from "fontkit";
import { describe, expect, test } from "vitest";
import { checksumOf, subsetOf } from "./font-subset.js";
import { fonts, UNITS_PER_EM } from "./fonts.js";

const { resolve } = createRequire(import.meta.url);

/** An advance and every point in whole units, from fontkit's glyph or from ours. */
const outline = (advance, contours) =>
  `${advance} ${contours.map((points) => points.map(({ x, y, onCurve }) => [Math.round(x), Math.round(y), onCurve])).join("|")}`;
const theirs = (glyph) => outline(glyph.advanceWidth, glyph._getContours());

describe.each([
  [fonts.regular, "400Regular/Arimo_400Regular.ttf"],
  [fonts.bold, "700Bold/Arimo_700Bold.ttf"],
])("$name, against fontkit", (font, path) => {
  const reference = create(readFileSync(resolve(`@expo-google-fonts/arimo/${path}`)));
  const codes = [...reference.characterSet, 0x1f, 0x4e2d, 0x1f9e0];
  const glyphs = codes.map((code) => font.glyphOf(String.fromCodePoint(code)));
  const expected = codes.map((code) => theirs(reference.glyphForCodePoint(code)));

  test("every character has its outline and its width, and a missing one has the empty box", () => {
    expect([reference.postscriptName, reference.unitsPerEm]).toEqual([font.name, UNITS_PER_EM]);
    expect(codes.length).toBeGreaterThan(3000);
    expect(glyphs.map(({ advance, contours }) => outline(advance, contours))).toEqual(expected);
  });

  test("a subset keeps them, and has the checksum of a TrueType file", () => {
    const bytes = subsetOf(font, glyphs);
    const subset = create(Buffer.from(bytes));
    expect(subset.numGlyphs).toBe(codes.length);
    expect(codes.map((_, id) => theirs(subset.getGlyph(id)))).toEqual(expected);
    expect(checksumOf(bytes)).toBe(0xb1b0afba);
  });
});
