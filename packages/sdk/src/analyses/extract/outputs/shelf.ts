import { InputError } from "../../../errors.js";

type Maps = Float32Array[];

/** Files are written in order and a few at a time, so this many remade sets are enough never to make one twice. */
const REMADE_KEPT = 2;

function checksumOf(maps: Maps): number {
  let sum = 0;
  for (const map of maps) for (let at = 0; at < map.length; at += 61) sum += map[at] || 0;
  return sum;
}

/**
 * Holds maps until they are written, up to a budget. Those that do not fit are let go, and made again from the scans
 * when their files are asked for. So memory does not grow with the study, and nothing needs a disk.
 */
export class Shelf {
  readonly #remade = new Map<object, Promise<Maps>>();

  constructor(private bytesLeft: number) {}

  put(name: string, maps: Maps, remake: () => Promise<Maps>): () => Promise<Maps> {
    const bytes = maps.reduce((sum, map) => sum + map.byteLength, 0);
    if (bytes > this.bytesLeft) return this.#lazily(name, checksumOf(maps), remake);
    this.bytesLeft -= bytes;
    return async () => maps;
  }

  /** Apart from `put`, so that the closure cannot hold on to the maps. */
  #lazily(name: string, checksum: number, remake: () => Promise<Maps>): () => Promise<Maps> {
    const checked = (maps: Maps) => {
      if (checksumOf(maps) === checksum) return maps;
      const problem = `The scans of ${name} have changed since they were analysed.`;
      throw new InputError("input-changed", { culprit: name, problem, fix: "Run the analysis again." });
    };
    return () => {
      const maps = this.#remade.get(remake) ?? remake().then(checked);
      this.#remade.set(remake, maps);
      if (this.#remade.size > REMADE_KEPT) this.#remade.delete(this.#remade.keys().next().value as object);
      return maps;
    };
  }
}
