import { crc32, inflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { deflatedRowsOf } from "./canvas.js";
import { Drawing } from "./drawing.js";
import { fonts, UNITS_PER_EM } from "./fonts.js";
import { fitText, textWidth } from "./metrics.js";
import { printPngOf, rasterise } from "./raster.js";

function chunksOf(png: Uint8Array) {
  const bytes = Buffer.from(png);
  const chunks = {};
  for (let at = 8; at < bytes.length; at += bytes.readUInt32BE(at) + 12) {
    const end = at + 8 + bytes.readUInt32BE(at);
    expect(bytes.readUInt32BE(end)).toBe(crc32(bytes.subarray(at + 4, end)));
    chunks[bytes.toString("latin1", at + 4, at + 8)] = bytes.subarray(at + 8, end);
  }
  return chunks;
}

/** The area in square points that black shapes cover. */
async function inked(draw: (drawing: Drawing) => void): Promise<number> {
  const drawing = new Drawing(36);
  drawing.height = 36;
  draw(drawing);
  const [bytes, stride] = [inflateSync(await rasterise(drawing)), 3 * 150 + 1];
  return bytes.reduce((sum, byte, at) => sum + (at % stride ? 255 - byte : 0), 0) / (3 * 255 * (300 / 72) ** 2);
}

const BLACK = "#000000";

test("a triangle covers its own area, whichever way it winds", async () => {
  const coordinate = fc.integer({ min: 0, max: 3600 }).map((hundredths) => hundredths / 100);
  const corner = fc.tuple(coordinate, coordinate);
  await fc.assert(
    fc.asyncProperty(corner, corner, corner, async (a, b, c) => {
      const area = Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
      // A level edge can be out by half a sample, 0.015 pt, along 36 pt.
      expect(Math.abs((await inked((drawing) => drawing.polygon([a, b, c], { fill: BLACK }))) - area)).toBeLessThan(
        0.6,
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("strokes, dashes, rings and shapes that leave the page cover what they should", async () => {
  const line: [number, number][] = [
    [3, 3],
    [21, 27],
  ];
  expect(await inked((drawing) => drawing.line(line, { stroke: BLACK, strokeWidth: 2 }))).toBeCloseTo(60, 0);
  expect(await inked((drawing) => drawing.line(line, { stroke: BLACK, strokeWidth: 2, dashed: true }))).toBeCloseTo(
    36,
    0,
  );
  expect(await inked((drawing) => drawing.circle(18, 18, 10, { stroke: BLACK, strokeWidth: 1 }))).toBeCloseTo(
    20 * Math.PI,
    0,
  );
  expect(await inked((drawing) => drawing.rect({ x: -9, y: 30, width: 99, height: 99 }, { fill: BLACK }))).toBeCloseTo(
    216,
    0,
  );
});

test("a word covers as much when it is turned, and a picture is cut off at the page's edges", async () => {
  const word = (turned: boolean) => inked((drawing) => drawing.text("Größe", 18, 18, { turned, anchor: "middle" }));
  const upright = await word(false);
  expect(upright).toBeGreaterThan(20);
  expect(await word(true)).toBeCloseTo(upright, 0);
  const black = { width: 1, height: 1, rgba: Uint8ClampedArray.of(0, 0, 0, 255) };
  const covered = (box) => inked((drawing) => drawing.image(black, box));
  expect(await covered({ x: -6, y: -6, width: 12, height: 12 })).toBeCloseTo(36, 6);
  expect(await covered({ x: 30, y: 30, width: 12, height: 12 })).toBeCloseTo(36, 6);
});

test("a PNG says that it is 300 dpi, and is that large", async () => {
  const drawing = new Drawing(144);
  drawing.height = 72;
  const { IHDR, pHYs } = chunksOf(await printPngOf(drawing));
  expect([IHDR.readUInt32BE(0), IHDR.readUInt32BE(4)]).toEqual([600, 300]);
  expect([pHYs.readUInt32BE(0), pHYs.readUInt32BE(4), pHYs[8]]).toEqual([11811, 11811, 1]);
});

test("embedded pixels lie on white, with later rows stored as differences", async () => {
  const rows = await deflatedRowsOf({ width: 1, height: 2, rgba: Uint8ClampedArray.of(9, 8, 7, 255, 0, 0, 0, 0) });
  expect([...inflateSync(rows)]).toEqual([0, 9, 8, 7, 2, 246, 247, 248]);
});

test.each([false, true])("the table of widths agrees with the font (bold: %s)", (bold) => {
  const font = bold ? fonts.bold : fonts.regular;
  for (const character of [...Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i)), ..."−–…±×²³éü"]) {
    const width = (1000 * font.glyphOf(character).advance) / UNITS_PER_EM;
    expect(textWidth(character, { size: 1000, bold }), character).toBe(Math.round(width));
  }
});

test("a long name is shortened in the middle, to fit", () => {
  const short = fitText("lh_G_front_inf-Triangul_thickness", 80);
  expect(short).toMatch(/^lh_G.*….*ness$/);
  expect(textWidth(short)).toBeLessThanOrEqual(80);
});
