import { compression } from "#platform/gzip";
import { joinBytes } from "../../formats/bytes.js";
import type { Pixels } from "../pixels/picture.js";

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

const words = (...values: number[]) => values.flatMap((value) => [value >>> 24, value >>> 16, value >>> 8, value]);

function chunk(type: string, data: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8Array(data.length + 12);
  bytes.set([...words(data.length), ...new TextEncoder().encode(type)]);
  bytes.set(data, 8);
  let crc = -1;
  for (let i = 4; i < bytes.length - 4; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  bytes.set(words(~crc), bytes.length - 4);
  return bytes;
}

/** White RGB rows as PNG stores them, each led by a filter byte of 0, so that they can be drawn on in place. */
export class Canvas {
  readonly stride: number;
  readonly bytes: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.stride = 3 * width + 1;
    this.bytes = new Uint8Array(this.stride * height).fill(255);
    for (let y = 0; y < height; y++) this.bytes[y * this.stride] = 0;
  }

  /** Stretches pixels over a rectangle, without smoothing. */
  place({ width, height, rgba }: Pixels, left: number, top: number, across: number, down: number): void {
    const { bytes } = this;
    const [first, end] = [Math.max(0, -left), Math.min(across, this.width - left)];
    const columns = Int32Array.from({ length: across }, (_, x) => ((x + 0.5) * width) / across);
    for (let y = Math.max(0, -top); y < Math.min(down, this.height - top); y++) {
      const row = width * Math.floor(((y + 0.5) * height) / down);
      for (let x = first, to = (top + y) * this.stride + 1 + 3 * (left + first); x < end; x++, to += 3) {
        const from = 4 * (row + columns[x]);
        if (!rgba[from + 3]) continue;
        bytes[to] = rgba[from];
        bytes[to + 1] = rgba[from + 1];
        bytes[to + 2] = rgba[from + 2];
      }
    }
  }

  /** Stores each row as its difference from the one above, which suits shading. Nothing can be drawn after this. */
  filter(): void {
    const { bytes, stride } = this;
    for (let start = bytes.length - stride; start > 0; start -= stride) {
      bytes[start] = 2;
      for (let at = start + 1; at < start + stride; at++) bytes[at] -= bytes[at - stride];
    }
  }

  async png(dpi?: number): Promise<Uint8Array> {
    const perMetre = Math.round((dpi ?? 0) / 0.0254);
    return joinBytes([
      Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10),
      chunk("IHDR", [...words(this.width, this.height), 8, 2, 0, 0, 0]),
      ...(dpi ? [chunk("pHYs", [...words(perMetre, perMetre), 1])] : []),
      chunk("IDAT", await compression.deflate(this.bytes, "deflate")),
      chunk("IEND", []),
    ]);
  }
}

const encoded = new WeakMap<Pixels, Promise<Uint8Array>>();

/** Pixels on white, for embedding. Encoded once, however many formats ask. */
export function pngOf(pixels: Pixels): Promise<Uint8Array> {
  let png = encoded.get(pixels);
  if (!png) {
    const canvas = new Canvas(pixels.width, pixels.height);
    canvas.place(pixels, 0, 0, pixels.width, pixels.height);
    canvas.filter();
    png = canvas.png();
    encoded.set(pixels, png);
  }
  return png;
}
