// Eigenvalues and eigenvectors of a symmetric matrix: Householder reflections make it tridiagonal, and shifted
// Givens rotations make that diagonal (Golub and Van Loan, Matrix Computations, 8.3).
import { addScaled, allocate, at, dot, get, set } from "./lib/arrays";

const MOST_STEPS_PER_VALUE = 60;

/** Leaves the diagonal in `values`, what lies beside it in `beside`, and the basis in the rows of `vectors`. */
function tridiagonalise(matrix: usize, side: i32, values: usize, beside: usize, vectors: usize): void {
  const image = allocate<f64>(side);
  for (let i = 0; i < side; i++) set<f64>(vectors, i * (side + 1), 1.0);
  for (let row = side - 1; row >= 0; row--) {
    // The row, left of the diagonal, becomes the mirror's normal, scaled so that the reflection is I − v vᵀ.
    const normal = at<f64>(matrix, row * side);
    set<f64>(values, row, get<f64>(normal, row));
    if (row === 0) break;
    const last = get<f64>(normal, row - 1);
    const length = copysign(sqrt(dot(normal, normal, row)), last);
    set<f64>(beside, row - 1, -length);
    if (abs(length) < 1e-140) continue;
    set<f64>(normal, row - 1, last + length);
    const scale = 1.0 / sqrt(length * (last + length));
    for (let i = 0; i < row; i++) set<f64>(normal, i, get<f64>(normal, i) * scale);

    for (let i = 0; i < row; i++) set<f64>(image, i, dot(at<f64>(matrix, i * side), normal, row));
    addScaled(image, normal, -0.5 * dot(image, normal, row), row);
    for (let i = 0; i < row; i++) {
      addScaled(at<f64>(matrix, i * side), image, -get<f64>(normal, i), row);
      addScaled(at<f64>(matrix, i * side), normal, -get<f64>(image, i), row);
    }
    memory.fill(image, 0, side << 3);
    for (let i = 0; i < row; i++) addScaled(image, at<f64>(vectors, i * side), get<f64>(normal, i), side);
    for (let i = 0; i < row; i++) addScaled(at<f64>(vectors, i * side), image, -get<f64>(normal, i), side);
  }
}

function rotateRows(upper: usize, side: i32, cosine: f64, sine: f64): void {
  const lower = at<f64>(upper, side);
  for (let i = 0; i < side; i++) {
    const a = get<f64>(upper, i);
    const b = get<f64>(lower, i);
    set<f64>(upper, i, cosine * a + sine * b);
    set<f64>(lower, i, cosine * b - sine * a);
  }
}

/** One implicit QR step, with Wilkinson's shift, on the block from `first` to `last`. */
function chaseBulge(values: usize, beside: usize, vectors: usize, side: i32, first: i32, last: i32): void {
  const corner = get<f64>(beside, last - 1);
  const half = 0.5 * (get<f64>(values, last - 1) - get<f64>(values, last));
  const shift =
    get<f64>(values, last) - (corner * corner) / (half + copysign(sqrt(half * half + corner * corner), half));
  let lead = get<f64>(values, first) - shift;
  let bulge = get<f64>(beside, first);
  for (let k = first; k < last; k++) {
    const radius = sqrt(lead * lead + bulge * bulge);
    const cosine = radius > 0 ? lead / radius : 1.0;
    const sine = radius > 0 ? bulge / radius : 0.0;
    if (k > first) set<f64>(beside, k - 1, radius);
    const gap = get<f64>(values, k + 1) - get<f64>(values, k);
    const between = get<f64>(beside, k);
    const moved = sine * (sine * gap + 2.0 * cosine * between);
    set<f64>(values, k, get<f64>(values, k) + moved);
    set<f64>(values, k + 1, get<f64>(values, k + 1) - moved);
    lead = cosine * sine * gap + (cosine * cosine - sine * sine) * between;
    set<f64>(beside, k, lead);
    if (k + 1 < last) {
      bulge = sine * get<f64>(beside, k + 1);
      set<f64>(beside, k + 1, cosine * get<f64>(beside, k + 1));
    }
    rotateRows(at<f64>(vectors, k * side), side, cosine, sine);
  }
}

/** Uses up `matrix`, whose entries should be near 1. Row i of the zeroed `vectors` goes with value i, in no order. */
export function symmetricEigen(matrix: usize, side: i32, values: usize, vectors: usize): void {
  const negligible = 1e-15 * sqrt(dot(matrix, matrix, side * side));
  const beside = allocate<f64>(side);
  tridiagonalise(matrix, side, values, beside, vectors);
  for (let last = side - 1, steps = 0; last > 0 && steps < MOST_STEPS_PER_VALUE * side; ) {
    let first = last;
    while (first > 0 && abs(get<f64>(beside, first - 1)) > negligible) first--;
    if (first === last) last--;
    else {
      chaseBulge(values, beside, vectors, side, first, last);
      steps++;
    }
  }
}
