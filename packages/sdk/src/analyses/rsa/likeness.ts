// Telling similarities from distances without a diagonal.
import { conditionsOf, type Pairs, pairIndex } from "./rdm.js";

/** Triples grow with the cube of this. */
const MOST_LOOKED_AT = 48;

/** The square among evenly spaced conditions, less the level of each row and column (U-centring). */
function centredSquare(pairs: Pairs): number[][] {
  const all = conditionsOf(pairs.length);
  const side = Math.min(all, MOST_LOOKED_AT);
  const picked = Array.from({ length: side }, (_, at) => Math.floor((at * all) / side));
  const square = picked.map((a) => picked.map((b) => (a === b ? 0 : pairs[pairIndex(a, b)])));
  const levels = square.map((row) => row.reduce((sum, value) => sum + value) / (side - 2));
  const level = levels.reduce((sum, value) => sum + value) / (side - 1);
  return square.map((row, a) => row.map((value, b) => value - levels[a] - levels[b] + level));
}

/**
 * A z score that is positive for similarities, negative for distances and near 0 for noise. Two conditions that are
 * both like a third are like each other, so the three pairs' values have a positive product. For distances it is negative.
 */
export function likenessOf(pairs: Pairs): number {
  const square = centredSquare(pairs);
  let [sum, squares] = [0, 0];
  for (let a = 2; a < square.length; a++) {
    for (let b = 1; b < a; b++) {
      for (let c = 0; c < b; c++) {
        const product = square[a][b] * square[a][c] * square[b][c];
        sum += product;
        squares += product ** 2;
      }
    }
  }
  return squares ? sum / Math.sqrt(squares) : 0;
}
