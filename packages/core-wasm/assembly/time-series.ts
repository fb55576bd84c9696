// From a run's images to trial patterns and contrasts.
import { at, get } from "./lib/arrays";
import { RunModel } from "./lib/time-series/run-model";
import { STRIP } from "./lib/time-series/strip";

/**
 * `basis` holds orthonormal f64 columns over the images, the nuisance ones first, and `contrasts` a row of f64
 * weights on them for each contrast. `windows` holds each trial's first image and its count of images.
 */
export function createRunModel(
  basis: usize,
  nuisanceColumns: i32,
  columns: i32,
  times: i32,
  gaps: usize,
  contrasts: usize,
  contrastCount: i32,
  windows: usize,
  trials: i32,
  inPercent: bool,
): RunModel {
  return new RunModel(
    basis,
    nuisanceColumns,
    columns,
    times,
    gaps,
    contrasts,
    contrastCount,
    windows,
    trials,
    inPercent,
  );
}

/** Both `images` and `out` are f32 rows of `width` features, a multiple of 16. */
export function fitRunModel(model: RunModel, images: usize, width: i32, out: usize): void {
  for (let first = 0; first < width; first += STRIP) {
    model.fit(at<f32>(images, first), width, at<f32>(out, first), width);
  }
}

/** Takes from each f32 row the sum of the rows under f32 `weights`. `width` is a multiple of 4. */
export function subtractBaseline(rows: usize, count: i32, width: i32, weights: usize): void {
  for (let first = 0; first < width; first += 4) {
    let baseline = f32x4.splat(0);
    for (let row = 0; row < count; row++) {
      const values = v128.load(at<f32>(rows, row * width + first));
      baseline = f32x4.add(baseline, f32x4.mul(f32x4.splat(get<f32>(weights, row)), values));
    }
    for (let row = 0; row < count; row++) {
      const place = at<f32>(rows, row * width + first);
      v128.store(place, f32x4.sub(v128.load(place), baseline));
    }
  }
}
