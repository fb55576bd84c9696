import { at, get, orderedBits, set, sortDescending } from "./lib/arrays";
import { Residuals } from "./lib/residuals";
import { Tile } from "./lib/tile";
import { WeightedFit } from "./lib/weighted-fit";

/** `width` is a multiple of 8. */
export function createTile(people: i32, width: i32): Tile {
  return new Tile(people, width);
}

/** Where the host writes one person's 32-bit floats. */
export function tileRow(tile: Tile, person: i32): usize {
  return at<f32>(tile.raw, person * tile.stride);
}

export function tileHolds(tile: Tile, features: i32): void {
  tile.hold(features);
}

export function createWeightedFit(people: i32, rank: i32, readers: usize, writers: usize): WeightedFit {
  return new WeightedFit(people, rank, readers, writers);
}

export function createResiduals(tile: Tile, fit: WeightedFit): Residuals<f64> {
  return new Residuals<f64>(tile, fit, true);
}

/** Writes one line of the tile's width for each of `count` vectors. */
export function residualProducts(residuals: Residuals<f64>, vectors: usize, count: i32, out: usize): void {
  const tile = residuals.tile;
  for (let j = 0; j < count; j++)
    residuals.sumWith(at<f64>(vectors, j * tile.people), false, at<f32>(out, j * tile.width));
}

/** Replaces each feature's raw values by their ranks, ties averaged. Signed ranks order magnitudes and keep signs. */
export function rankTile(tile: Tile, signed: bool, keys: usize): void {
  const people = tile.people;
  for (let feature = 0; feature < tile.features; feature++) {
    const column = at<f32>(tile.raw, feature);
    for (let i = 0; i < people; i++) {
      // Adding zero makes the two zeros one value.
      const value = get<f32>(column, i * tile.stride) + <f32>0.0;
      set<u64>(keys, i, ((<u64>orderedBits(signed ? abs(value) : value)) << 32) | <u64>i);
    }
    sortDescending(keys, people, at<u64>(keys, people));
    for (let first = 0, end = 0; first < people; first = end) {
      while (end < people && get<u32>(keys, end * 2 + 1) === get<u32>(keys, first * 2 + 1)) end++;
      const rank = <f32>people - <f32>(first + end - 1) / 2.0;
      for (let tied = first; tied < end; tied++) {
        const place = at<f32>(column, get<i32>(keys, tied * 2) * tile.stride);
        const value = load<f32>(place);
        store<f32>(place, !signed ? rank : value === 0 ? 0 : copysign<f32>(rank, value));
      }
    }
  }
}
