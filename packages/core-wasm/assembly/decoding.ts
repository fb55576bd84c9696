// Decoders. A line holds one value for each sample, those that train first, padded with zeros to `side`.
import { at, get, set } from "./lib/arrays";
import { Lasso } from "./lib/decoding/lasso";
import { Margin } from "./lib/decoding/margin";
import { addProduct, clear, mixedDot, transpose, widePair } from "./lib/decoding/product";
import { Spectrum } from "./lib/decoding/ridge";
import { Searchlight } from "./lib/decoding/searchlight";
import { SvmSearchlight } from "./lib/decoding/svm-searchlight";
import { Folds } from "./lib/folds";
import { Residuals } from "./lib/residuals";

/** Features summed in 32 bits before the sum moves to 64. */
const GRAM_DEPTH = 256;

/**
 * Takes the training fit of the covariates from each feature of the tile, and finds in `gains` what its unit residual
 * must be multiplied by. With `training` that divides it by its SD over those `members` samples. `factors` gets what
 * this multiplies the raw values by.
 */
export function prepareTile(
  residuals: Residuals<f64>,
  training: usize,
  members: i32,
  gains: usize,
  factors: usize,
): void {
  residuals.find(0);
  if (training) residuals.sumWith(training, true, factors);
  for (let feature = 0; feature < residuals.tile.columns; feature++) {
    const unit = get<f64>(residuals.units, feature);
    const squares = <f64>get<f32>(factors, feature);
    const gain = training ? (squares > 1e-14 ? sqrt(<f64>members / squares) : 0.0) : unit > 0 ? 1.0 / unit : 0.0;
    set<f64>(gains, feature, gain);
    set<f32>(factors, feature, <f32>(gain * unit));
  }
}

function narrowPair(values: usize, gains: v128): v128 {
  return f32x4.demote_f64x2_zero(f64x2.mul(v128.load(values), gains));
}

/** Writes an f32 line for each feature of a prepared tile. */
export function tileLines(residuals: Residuals<f64>, gains: usize, out: usize, side: i32): void {
  const tile = residuals.tile;
  const people = tile.people;
  for (let feature = 0; feature < tile.columns; feature += 2) {
    const both = f64x2.mul(v128.load(at<f64>(gains, feature)), v128.load(at<f64>(residuals.units, feature)));
    const line = at<f32>(out, feature * side);
    const next = at<f32>(line, side);
    let from = residuals.column(feature);
    let i = 0;
    for (; i + 4 <= people; i += 4, from += 256) {
      const early = f32x4.shuffle(
        inline.always(narrowPair(from, both)),
        inline.always(narrowPair(from + 64, both)),
        0,
        4,
        1,
        5,
      );
      const late = f32x4.shuffle(
        inline.always(narrowPair(from + 128, both)),
        inline.always(narrowPair(from + 192, both)),
        0,
        4,
        1,
        5,
      );
      v128.store(at<f32>(line, i), f64x2.shuffle(early, late, 0, 2));
      v128.store(at<f32>(next, i), f64x2.shuffle(early, late, 1, 3));
    }
    for (; i < people; i++, from += 64) {
      const pair = narrowPair(from, both);
      set<f32>(line, i, f32x4.extract_lane(pair, 0));
      set<f32>(next, i, f32x4.extract_lane(pair, 1));
    }
  }
}

/** The f32 values that `addFeaturesToGram` needs as its `spare`. */
export function gramRoom(side: i32): i32 {
  return 64 + side * GRAM_DEPTH;
}

/** Adds these features to the lower triangle of `gram`. They are first copied eight samples wide, to be read in order. */
export function addFeaturesToGram(data: usize, features: i32, side: i32, spare: usize, gram: usize): void {
  const panels = at<f32>(spare, 64);
  const zeros = f32x4.splat(0);
  for (let first = 0; first < features; first += GRAM_DEPTH) {
    const depth = min(GRAM_DEPTH, features - first);
    for (let k = 0; k < depth; k++) {
      const line = at<f32>(data, (first + k) * side);
      for (let i = 0; i < side; i += 8) {
        v128.store(at<f32>(panels, i * depth + 8 * k), v128.load(at<f32>(line, i)));
        v128.store(at<f32>(panels, i * depth + 8 * k), v128.load(at<f32>(line, i), 16), 16);
      }
    }
    for (let i = 0; i < side; i += 8) {
      for (let j = 0; j <= i; j += 8) {
        const left = at<f32>(panels, i * depth);
        const right = at<f32>(panels, j * depth);
        // Inlined, so that the rows' offsets are constants.
        inline.always(addProduct<f32>(8, 8, depth, left, 1, 8, right, 8, spare, false));
        for (let cell = 0; cell < 64; cell += 4) {
          const out = at<f64>(gram, (i + (cell >> 3)) * side + j + (cell & 7));
          v128.store(out, f64x2.add(v128.load(out), inline.always(widePair(spare, cell))));
          v128.store(out, f64x2.add(v128.load(out, 16), inline.always(widePair(spare, cell + 2))), 16);
          v128.store(at<f32>(spare, cell), zeros);
        }
      }
    }
  }
}

export function mirrorGram(gram: usize, count: i32, side: i32): void {
  for (let i = 0; i < count; i++)
    for (let j = 0; j < i; j++) set<f64>(gram, j * side + i, get<f64>(gram, i * side + j));
}

/** Adds each sample's sum over these features. */
export function addFeatureSums(data: usize, features: i32, side: i32, sums: usize): void {
  for (let line = 0; line < features * side; line += side) {
    for (let i = 0; i < side; i += 2) {
      v128.store(at<f64>(sums, i), f64x2.add(v128.load(at<f64>(sums, i)), inline.always(widePair(data, line + i))));
    }
  }
}

/** Each feature's product with an f64 line. */
export function featureProducts(data: usize, features: i32, side: i32, line: usize, out: usize): void {
  for (let feature = 0; feature < features; feature++) {
    set<f64>(out, feature, mixedDot(at<f32>(data, feature * side), line, side));
  }
}

export function removeTrainingFit(folds: Folds, fold: i32, line: usize): void {
  folds.removeFit(fold, line);
}

/** Gives the Gram matrix that the features would have had, had their training fit been removed. */
export function removeFitFromGram(folds: Folds, gram: usize, side: i32): void {
  for (let i = 0; i < folds.people; i++) folds.removeFit(0, at<f64>(gram, i * side));
  transpose(gram, gram, folds.people, side);
  for (let i = 0; i < folds.people; i++) folds.removeFit(0, at<f64>(gram, i * side));
}

export function measureScores(folds: Folds, scores: usize, target: usize, sums: usize): void {
  folds.measure(0, scores, target, true, sums);
}

/** out = the first `depth` values of each line × a matrix. */
export function multiplyLines(
  lines: usize,
  count: i32,
  depth: i32,
  matrix: usize,
  columns: i32,
  side: i32,
  out: usize,
): void {
  clear<f64>(out, count * side);
  for (let first = 0; first < count; first += 64) {
    const from = at<f64>(lines, first * side);
    addProduct<f64>(
      min(64, count - first),
      columns,
      depth,
      from,
      side,
      1,
      matrix,
      side,
      at<f64>(out, first * side),
      false,
    );
  }
}

export function createSpectrum(
  gram: usize,
  count: i32,
  side: i32,
  basis: usize,
  rank: i32,
  people: i32,
  largest: i32,
): Spectrum {
  return new Spectrum(gram, count, side, basis, rank, people, largest);
}

export function spectrumValues(spectrum: Spectrum): usize {
  return spectrum.values;
}

export function spectrumVectors(spectrum: Spectrum, bySample: bool): usize {
  return bySample ? spectrum.samples : spectrum.vectors;
}

export function ridgeLeaveOut(spectrum: Spectrum, penalty: f64, starts: usize, blocks: i32): usize {
  spectrum.leaveOut(penalty, starts, blocks);
  return spectrum.operator;
}

export function ridgeErrors(
  spectrum: Spectrum,
  penalty: f64,
  starts: usize,
  blocks: i32,
  coordinates: usize,
  targets: i32,
  spare: usize,
  out: usize,
): void {
  spectrum.errors(penalty, starts, blocks, coordinates, targets, spare, out);
}

export function createMargin(gram: usize, count: i32, side: i32): Margin {
  return new Margin(gram, count, side);
}

export function startMargin(margin: Margin, training: usize): void {
  margin.start(training);
}

export function solveMargin(
  margin: Margin,
  target: usize,
  weights: usize,
  cost: f64,
  tube: f64,
  tolerance: f64,
  scores: usize,
): bool {
  return margin.solve(target, weights, cost, tube, tolerance, scores);
}

export function marginDual(margin: Margin): usize {
  return margin.dual;
}

export function createLasso(data: usize, features: i32, count: i32, side: i32): Lasso {
  return new Lasso(data, features, count, side);
}

export function startLasso(lasso: Lasso, target: usize, training: usize): f64 {
  return lasso.start(target, training);
}

export function solveLasso(lasso: Lasso, penalty: f64, tolerance: f64, scores: usize): bool {
  return lasso.solve(penalty, tolerance, scores);
}

export function lassoWeights(lasso: Lasso): usize {
  return lasso.weights;
}

export function createSearchlight(
  data: usize,
  features: i32,
  count: i32,
  training: i32,
  side: i32,
  starts: usize,
  members: usize,
  spheres: i32,
  columns: i32,
): Searchlight {
  return new Searchlight(data, features, count, training, side, starts, members, spheres, columns);
}

export function sweepSearchlight(
  light: Searchlight,
  duals: usize,
  correlate: bool,
  truth: usize,
  credits: usize,
  out: usize,
): void {
  light.sweep(duals, correlate, truth, credits, out);
}

export function createSvmSearchlight(
  data: usize,
  features: i32,
  count: i32,
  training: i32,
  side: i32,
  starts: usize,
  members: usize,
  spheres: i32,
  columns: i32,
  cost: f64,
): SvmSearchlight {
  return new SvmSearchlight(data, features, count, training, side, starts, members, spheres, columns, cost);
}

export function sweepSvmSearchlight(
  light: SvmSearchlight,
  signs: usize,
  balances: usize,
  truth: usize,
  credits: usize,
  out: usize,
): void {
  light.sweep(signs, balances, truth, credits, out);
}
