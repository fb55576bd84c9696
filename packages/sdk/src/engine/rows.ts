// A study's values, wherever they are: one array for each person, or tiles in memory or on disk.
import { runtime } from "#platform/runtime";
import type { StorePlace } from "./store.js";

/** Features in a stored tile. */
export const SPAN = 512;

/** A tile holds `SPAN` features of each person in turn, as floats or as bits. Plain data, for workers. */
export interface Tiles {
  people: number;
  binary: boolean;
  /** Bytes that one person takes in a tile. */
  line: number;
  /** The tiles themselves, or the file in which they lie end to end. */
  data: Uint8Array[] | StorePlace;
  /** What each feature's set bit reads as, if not 1. */
  worth?: Float32Array;
}

export interface TiledRow {
  tiles: Tiles;
  person: number;
  firstTile: number;
  length: number;
}

/** One person's value at every feature, all finite. */
export type FeatureRow = Float32Array | Uint8Array;
export type Row = FeatureRow | TiledRow;
/** People by features, outside the kernel's memory. */
export type Rows = readonly Row[];

/** Feature f is `values[origin + f]`, until the next call. */
export type Visitor = (person: number, values: FeatureRow, origin: number) => void;

/** A study with less than a tile of features takes no more room than it needs. */
export function lineBytes(features: number, binary: boolean): number {
  const width = Math.min(SPAN, features);
  return 4 * (binary ? Math.ceil(width / 32) : width);
}

export const tiledRows = (tiles: Tiles, length: number): TiledRow[] =>
  Array.from({ length: tiles.people }, (_, person) => ({ tiles, person, firstTile: 0, length }));

/** People read at once: few enough to stay in a core's cache until they are used. */
const BAND = 256;
/** Reading past this many unwanted people costs less than starting another read. */
const WIDEST_GAP = 16;

interface Band {
  tiles: Tiles;
  firstTile: number;
  /** The first person read, and how many. */
  from: number;
  count: number;
  /** Positions among the rows. */
  members: number[];
}

function bandsOf(rows: readonly TiledRow[], positions: number[]): Band[] {
  const bands: Band[] = [];
  for (const position of positions.sort((a, b) => rows[a].person - rows[b].person)) {
    const { tiles, firstTile, person } = rows[position];
    const last = bands.at(-1);
    if (last?.firstTile === firstTile && person - last.from < Math.min(BAND, last.count + WIDEST_GAP)) {
      last.count = person - last.from + 1;
      last.members.push(position);
    } else bands.push({ tiles, firstTile, from: person, count: 1, members: [position] });
  }
  return bands;
}

let bandBuffer: Uint8Array | undefined;
const unpacked = new Float32Array(SPAN);

function readBand({ tiles: { people, line, data }, firstTile, from, count }: Band, tile: number): Uint8Array {
  if (Array.isArray(data)) return data[firstTile + tile].subarray(from * line, (from + count) * line);
  bandBuffer ??= new Uint8Array(BAND * 4 * SPAN);
  const bytes = bandBuffer.subarray(0, count * line);
  runtime.readStored?.(data.handle, bytes, ((firstTile + tile) * people + from) * line);
  return bytes;
}

const marked = new Int32Array(SPAN);

/** Lists in `marked` the bits that are set, and counts them. Lesions set few. */
function listBits(words: Int32Array, start: number, count: number): number {
  let listed = 0;
  for (let word = 0; word < count; word++) {
    for (let bits = words[start + word]; bits; bits &= bits - 1)
      marked[listed++] = 32 * word + 31 - Math.clz32(bits & -bits);
  }
  return listed;
}

function unpack(count: number, worth: Float32Array | undefined, firstFeature: number): Float32Array {
  unpacked.fill(0);
  for (let i = 0; i < count; i++) unpacked[marked[i]] = worth ? worth[firstFeature + marked[i]] : 1;
  return unpacked;
}

export const isTiled = (row: Row): row is TiledRow => "tiles" in row;

export class RowReader {
  private readonly held: number[] = [];
  private readonly bands: Band[];

  constructor(private readonly rows: Rows) {
    const byTiles = new Map<Tiles, number[]>();
    for (const [position, row] of rows.entries()) {
      if (!isTiled(row)) this.held.push(position);
      else if (!byTiles.get(row.tiles)?.push(position)) byTiles.set(row.tiles, [position]);
    }
    this.bands = [...byTiles.values()].flatMap((positions) => bandsOf(rows as TiledRow[], positions));
  }

  /** Shows `visit` everyone's features from `tile` × `SPAN` on, `SPAN` of them. Stored people come in the store's order. */
  scan(tile: number, visit: Visitor): void {
    for (const position of this.held) visit(position, this.rows[position] as FeatureRow, 0);
    this.scanTiled(tile, visit);
  }

  /** For rows of bits: shows `visit` each person's first `count` of `places` in the tile, where bits are set. */
  scanBits(tile: number, visit: (person: number, places: Int32Array, count: number) => void): void {
    this.scanTiled(tile, () => {}, visit);
  }

  private scanTiled(tile: number, visit: Visitor, visitBits?: Parameters<RowReader["scanBits"]>[1]): void {
    for (const band of this.bands) {
      const { buffer, byteOffset, length } = readBand(band, tile);
      const lines = new (band.tiles.binary ? Int32Array : Float32Array)(buffer as ArrayBuffer, byteOffset, length / 4);
      const words = band.tiles.line / 4;
      for (const position of band.members) {
        const start = words * ((this.rows[position] as TiledRow).person - band.from);
        if (lines instanceof Float32Array) visit(position, lines, start - tile * SPAN);
        else if (visitBits) visitBits(position, marked, listBits(lines, start, words));
        else {
          const values = unpack(listBits(lines, start, words), band.tiles.worth, (band.firstTile + tile) * SPAN);
          visit(position, values, -tile * SPAN);
        }
      }
    }
  }

  /** Copies `count` features, from `first` on, to `out` at each person's start. */
  copy(first: number, count: number, out: Float32Array, starts: ArrayLike<number>): void {
    const end = first + count;
    const setFloats = count >= SPAN ? runtime.setterOf?.(out) : undefined;
    const set = (values: FeatureRow, at: number) =>
      setFloats && values instanceof Float32Array ? setFloats(values, at) : out.set(values, at);
    for (const person of this.held) set((this.rows[person] as FeatureRow).subarray(first, end), starts[person]);
    for (let tile = Math.floor(first / SPAN); this.bands.length && tile * SPAN < end; tile++) {
      const [from, to] = [Math.max(first, tile * SPAN), Math.min(end, (tile + 1) * SPAN)];
      this.scanTiled(tile, (person, values, origin) =>
        set(values.subarray(origin + from, origin + to), starts[person] + from - first),
      );
    }
  }
}

/** A whole map, or part of it. For many people at once, `gather` reads a store in far fewer pieces. */
export function valuesOf(row: Row, first = 0, count = row.length - first): FeatureRow {
  if (!isTiled(row)) return row.subarray(first, first + count);
  const values = new Float32Array(count);
  new RowReader([row]).copy(first, count, values, [0]);
  return values;
}

/** Up to `count` features from `first`, which is a multiple of `SPAN`. Nothing is copied. */
export const narrowed = (rows: Rows, first: number, count: number): Rows =>
  rows.map((row) =>
    isTiled(row)
      ? { ...row, firstTile: row.firstTile + first / SPAN, length: Math.min(count, row.length - first) }
      : row.subarray(first, first + count),
  );
