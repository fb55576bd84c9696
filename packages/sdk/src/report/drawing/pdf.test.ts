import { inflateSync } from "node:zlib";
import { create } from "fontkit";
import { expect, test } from "vitest";
import { Drawing } from "./drawing.js";
import { pdfOf } from "./pdf.js";

/** Finds objects as a reader does, through the table at the end of the file. */
async function opened(draw: (drawing: Drawing) => void) {
  const drawing = new Drawing(200);
  drawing.height = 100;
  draw(drawing);
  const file = Buffer.from(await pdfOf(drawing)).toString("latin1");
  const table = file.slice(Number(/startxref\n(\d+)\n%%EOF\n$/.exec(file)[1]));
  const entries = /^xref\n0 \d+\n(.*)trailer/s.exec(table)[1].match(/.{20}/gs);
  const follow = (from: string, key: string) => {
    const number = new RegExp(`/${key} \\[?(\\d+) 0 R`).exec(from)[1];
    const object = file.slice(Number(entries[number].slice(0, 10)));
    expect(object.startsWith(`${number} 0 obj\n`)).toBe(true);
    return object;
  };
  const streamOf = (object: string) => {
    const [opening, length] = /^.*?\/Length (\d+)>>\nstream\n/s.exec(object);
    expect(object.startsWith("\nendstream\nendobj", opening.length + Number(length))).toBe(true);
    return inflateSync(Buffer.from(object.slice(opening.length, opening.length + Number(length)), "latin1"));
  };
  const pages = follow(follow(table, "Root"), "Pages");
  const page = follow(pages, "Kids");
  expect(follow(page, "Parent")).toBe(pages);
  return { page, follow, streamOf, contents: String(streamOf(follow(page, "Contents"))) };
}

test("text can be copied out as it went in, and each character has its own glyph", async () => {
  const text = `) Tj Größe α中🧠${String.fromCharCode(...Array.from({ length: 120 }, (_, at) => 0x400 + at))}`;
  const { page, follow, streamOf, contents } = await opened((drawing) => drawing.text(text, 10, 20));
  const font = follow(page, "Arimo-Regular");
  const pairs = [...String(streamOf(follow(font, "ToUnicode"))).matchAll(/^<(\w+)> <(\w+)>$/gm)];
  const characters = new Map(
    pairs.map(([, code, hex]) => [code, Buffer.from(hex, "hex").swap16().toString("utf16le")]),
  );
  const codes = /<(\w+)> Tj/.exec(contents)[1].match(/.{4}/g);
  expect(codes.map((code) => characters.get(code)).join("")).toBe(text);
  const descendant = follow(font, "DescendantFonts");
  const subset = create(streamOf(follow(follow(descendant, "FontDescriptor"), "FontFile2")));
  const widths = /\/W \[0 \[(.*?)\]/.exec(descendant)[1].split(" ");
  expect(widths).toHaveLength(subset.numGlyphs);
  for (const [id, width] of widths.entries()) expect(+width).toBeCloseTo(subset.getGlyph(id).advanceWidth / 2.048, 1);
});

test("subsets of different letters have different names", async () => {
  const nameFor = async (text: string) => {
    const { page, follow } = await opened((drawing) => drawing.text(text, 10, 20));
    return /\/BaseFont \/([A-Z]{6})\+/.exec(follow(page, "Arimo-Regular"))[1];
  };
  expect(new Set(await Promise.all(["12", "21", "13", "ab", "ba"].map(nameFor))).size).toBe(5);
});

test("shapes and pictures are placed from the top left, and name only what the page holds", async () => {
  const { page, follow, streamOf, contents } = await opened((drawing) => {
    drawing.rect({ x: 1, y: 2, width: 3, height: 4 }, { fill: "#ff0033", opacity: 0.5 });
    drawing.image(
      { width: 1, height: 1, rgba: Uint8ClampedArray.of(9, 8, 7, 255) },
      { x: 5, y: 6, width: 7, height: 8 },
    );
  });
  expect(contents.split("\n")).toEqual([
    "1 0 0 -1 0 100 cm 1 j",
    "q /Opacity0.5 gs 1.0000 0.0000 0.2000 rg 1 2 m 4 2 l 4 6 l 1 6 l h f Q",
    "q 7 0 0 -8 5 14 cm /Image0 Do Q",
    "",
  ]);
  expect(page).toMatch(/\/MediaBox \[0 0 200 100\].*\/Opacity0.5 <<\/ca 0.5 \/CA 0.5>>/);
  expect([...streamOf(follow(page, "Image0"))]).toEqual([0, 9, 8, 7]);
});
