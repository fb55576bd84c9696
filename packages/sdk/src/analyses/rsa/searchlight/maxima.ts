// One person's family-wise test: the best fit of each shuffled model in any sphere, in 16-bit products.
import type { Kernel } from "../../../engine/kernel.js";
import { sharedArray } from "../../../memory.js";
import { badOption } from "../../../registry/options.js";
import { formatCount } from "../../../wording.js";
import { shufflerOf } from "../compare/mantel.js";
import type { Pairs } from "../rdm.js";

/** Every draw of the first model, from draw 0, and then those of the next. */
export interface Panel {
  columns: number;
  values: Int16Array;
}

const MOST_PANEL_VALUES = 2 ** 27;
/** Spheres that pass over the panel together. */
const WAITING = 64;

const paddedOf = (pairs: number) => 16 * Math.ceil(pairs / 16);

export function panelOf(kernel: Kernel, models: readonly Pairs[], draws: number, seed: number): Panel {
  const count = models[0].length;
  const columns = 8 * Math.ceil((models.length * (draws + 1)) / 8);
  const size = columns * paddedOf(count);
  if (size > MOST_PANEL_VALUES) {
    const most = Math.max(0, Math.floor(MOST_PANEL_VALUES / paddedOf(count) / models.length) - 9);
    throw badOption(
      "permutations",
      draws,
      `at most ${formatCount(most)} for one person's searchlight with these models`,
    );
  }
  const [pairs, row, panel] = [kernel.reservePairs(count), kernel.reservePairs(count), kernel.reserve(2 * size)];
  for (const [m, model] of models.entries()) {
    const shuffleInto = shufflerOf(kernel, model, seed);
    for (let draw = 0; draw <= draws; draw++) {
      shuffleInto(draw, pairs);
      kernel.packPairs(pairs, count, row);
      kernel.interleavePairs(row, count, panel, m * (draws + 1) + draw, 8);
    }
  }
  const values = sharedArray(Int16Array, size);
  values.set(kernel.view(Int16Array, panel, size));
  return { columns, values };
}

export class Maxima {
  readonly #places: Record<"panel" | "row" | "rows" | "maxima" | "lines", number>;
  #waiting = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly panel: Panel,
    private readonly count: number,
  ) {
    this.#places = {
      panel: kernel.put(Int16Array, panel.values),
      row: kernel.reserve(2 * paddedOf(count)),
      rows: kernel.reserve(2 * paddedOf(count) * WAITING),
      maxima: kernel.put(Float32Array, new Float32Array(panel.columns).fill(-1)),
      lines: kernel.reserve(4 * 32),
    };
  }

  /** Takes the address of a sphere's unit vector. */
  add(pairs: number): void {
    this.kernel.packPairs(pairs, this.count, this.#places.row);
    this.#queueRow();
    if (this.#waiting === WAITING) this.#multiply();
  }

  finish(): Float32Array {
    // The last group of four is filled up with the last row, which changes no maximum.
    while (this.#waiting % 4) this.#queueRow();
    this.#multiply();
    return this.kernel.view(Float32Array, this.#places.maxima, this.panel.columns).slice();
  }

  #queueRow(): void {
    this.kernel.interleavePairs(this.#places.row, this.count, this.#places.rows, this.#waiting++, 4);
  }

  #multiply(): void {
    const { panel, rows, maxima, lines } = this.#places;
    this.kernel.raiseMaxima(rows, this.#waiting, panel, this.count, this.panel.columns, maxima, lines);
    this.#waiting = 0;
  }
}
