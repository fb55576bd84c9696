import { compression } from "#platform/gzip";
import type { Kernel } from "../../engine/kernel.js";
import { withKernel } from "../../engine/local.js";
import { deflate } from "../../formats/bytes.js";
import type { Pixels } from "../pixels/picture.js";
import type { Box, Xy } from "./drawing.js";
import { remembered } from "./remembered.js";

/** Closed rings, once they are in the kernel. */
export interface Edges {
  pointer: number;
  count: number;
}

/** A white page of pixels in the kernel. */
export class Canvas {
  readonly #kernel: Kernel;
  readonly #rows: number;
  readonly #length: number;
  readonly #handle: number;

  constructor(kernel: Kernel, width: number, height: number) {
    this.#kernel = kernel;
    this.#length = (3 * width + 1) * height;
    this.#rows = kernel.reserve(this.#length);
    this.#handle = kernel.newCanvas(this.#rows, width, height);
  }

  edgesOf(rings: Xy[][], zoom: number): Edges {
    const ends: number[] = [];
    for (const ring of rings) {
      for (let at = 0, before = ring.length - 1; at < ring.length; before = at++)
        ends.push(ring[before][0] * zoom, ring[before][1] * zoom, ring[at][0] * zoom, ring[at][1] * zoom);
    }
    return { pointer: this.#kernel.put(Float64Array, ends), count: ends.length / 4 };
  }

  /** Fills edges with their origin at (`x`, `y`). */
  fill({ pointer, count }: Edges, x: number, y: number, colour: string, opacity = 1): void {
    this.#kernel.fillEdges(this.#handle, pointer, count, x, y, Number.parseInt(colour.slice(1), 16), opacity);
  }

  /** The box is in whole pixels. */
  place({ width, height, rgba }: Pixels, box: Box): void {
    const pointer = this.#kernel.put(Uint8ClampedArray, rgba);
    this.#kernel.placePixels(this.#handle, pointer, width, height, box.x, box.y, box.width, box.height);
  }

  /** Nothing can be drawn after this. */
  subtractRows(): void {
    this.#kernel.subtractRows(this.#handle);
  }

  rows(): Uint8Array<ArrayBuffer> {
    return this.#kernel.view(Uint8Array, this.#rows, this.#length).slice();
  }
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** RGB rows as PNG stores them, compressed. Drawings take turns, since a kernel for each would keep its memory for good. */
export async function drawRows(width: number, height: number, draw: (canvas: Canvas) => void): Promise<Uint8Array> {
  const turn = lastTurn.then(() =>
    withKernel((kernel) => {
      const canvas = new Canvas(kernel, width, height);
      draw(canvas);
      return canvas.rows();
    }),
  );
  lastTurn = Promise.allSettled([turn]).then(() => {});
  const rows = await turn;
  const packed = await deflate(rows);
  compression.release?.(rows.buffer);
  return packed;
}

const deflated = new WeakMap<Pixels, Promise<Uint8Array>>();

/** Pixels on white, for embedding. They are compressed once, however many formats ask. */
export const deflatedRowsOf = (pixels: Pixels): Promise<Uint8Array> =>
  remembered(deflated, pixels, () => {
    const { width, height } = pixels;
    return drawRows(width, height, (canvas) => {
      canvas.place(pixels, { x: 0, y: 0, width, height });
      canvas.subtractRows();
    });
  });
