// Decoders. A line holds one value for each sample, those that train first, padded with zeros to `side`.
import { at, get, set } from "./lib/arrays";
import { Lasso } from "./lib/decoding/lasso";
import { Margin } from "./lib/decoding/margin";
import { addProduct, clear, mixedDot, transpose, widePair } from "./lib/decoding/product";
import { Spectrum } from "./lib/decoding/ridge";
import { Searchlight } from "./lib/decoding/searchlight";
import { SphereSvm } from "./lib/decoding/sphere-svm";
import { Folds } from "./lib/folds";
import { Tile } from "./lib/tile";

/** Features summed in 32 bits before the sum moves to 64. */
const GRAM_DEPTH = 256;

/**
 * Writes an f32 line for each feature of the tile, less the training fit of the covariates. With `training` it is
 * divided by its SD over those `members` samples. `factors` gets what each was multiplied by.
 */
export function prepareTile(
  tile: Tile,
  readers: usize,
  writers: usize,
  rank: i32,
  training: usize,
  members: i32,
  out: usize,
  side: i32,
  factors: usize,
): void {
  const people = tile.people;
  tile.residualise(readers, writers, rank);
  if (training) tile.weightedSquares(training, factors);
  for (let feature = 0; feature < tile.columns; feature++) {
    const unit = get<f64>(tile.scales, feature);
    const squares = <f64>get<f32>(factors, feature);
    const factor = training ? (squares > 1e-14 ? sqrt(<f64>members / squares) : 0.0) : unit > 0 ? 1.0 / unit : 0.0;
    const from = at<f64>(tile.strip(feature & ~7), feature & 7);
    const line = at<f32>(out, feature * side);
    for (let i = 0; i < people; i++) set<f32>(line, i, <f32>(factor * get<f64>(from, i << 3)));
    set<f32>(factors, feature, <f32>(factor * unit));
  }
}

/** Adds these features to the lower triangle of `gram`. `spare` is an f32 matrix of zeros, and is left so. */
export function addFeaturesToGram(data: usize, features: i32, count: i32, side: i32, spare: usize, gram: usize): void {
  for (let first = 0; first < features; first += GRAM_DEPTH) {
    const lines = at<f32>(data, first * side);
    addProduct<f32>(count, count, min(GRAM_DEPTH, features - first), lines, 1, side, lines, side, spare, true);
    for (let i = 0; i < count; i++) {
      for (let j = i * side; j <= i * side + i; j += 2) {
        v128.store(at<f64>(gram, j), f64x2.add(v128.load(at<f64>(gram, j)), inline.always(widePair(spare, j))));
      }
      clear<f32>(at<f32>(spare, i * side), min(side, i + 8));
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

export function createSpectrum(gram: usize, count: i32, side: i32, basis: usize, rank: i32, people: i32): Spectrum {
  return new Spectrum(gram, count, side, basis, rank, people);
}

export function spectrumValues(spectrum: Spectrum): usize {
  return spectrum.values;
}

export function spectrumVectors(spectrum: Spectrum, bySample: bool): usize {
  return bySample ? spectrum.samples : spectrum.vectors;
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

export function createSphereSvm(count: i32, training: i32, most: i32, cost: f64): SphereSvm {
  return new SphereSvm(count, training, most, cost);
}

export function sweepSphereSvm(
  light: Searchlight,
  svm: SphereSvm,
  signs: usize,
  balances: usize,
  truth: usize,
  credits: usize,
  out: usize,
): void {
  light.sweepSvm(svm, signs, balances, truth, credits, out);
}
