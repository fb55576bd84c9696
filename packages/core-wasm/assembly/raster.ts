// Polygons and pixels on white RGB rows, laid out as PNG stores them: each row is led by a filter byte.
import { allocate, at, get, set } from "./lib/arrays";

/** Coverage is exact along a row of pixels, and sampled at this many heights within it. */
const SAMPLES = 8;
/** A polygon is filled this many rows at a time, so that their changes of coverage stay in the cache. */
const BAND = 32;

@unmanaged
class Canvas {
  stride: i32;
  /** f32, for each row of a band and each column. All are zero between bands. */
  changes: usize;
  /** The first and last column that an edge touched, in each row of a band. */
  firsts: usize = allocate<i32>(BAND);
  lasts: usize = allocate<i32>(BAND);

  constructor(
    public rows: usize,
    public width: i32,
    public height: i32,
  ) {
    this.stride = 3 * width + 1;
    this.changes = allocate<f32>(BAND * (width + 2));
  }
}

export function newCanvas(rows: usize, width: i32, height: i32): Canvas {
  const canvas = new Canvas(rows, width, height);
  memory.fill(rows, 255, canvas.stride * height);
  for (let y = 0; y < height; y++) set<u8>(rows, y * canvas.stride, 0);
  for (let row = 0; row < BAND; row++) set<i32>(canvas.firsts, row, width + 1);
  return canvas;
}

/** Notes where an edge crosses each sampled height of a band. Its y is counted from the band's top. */
function crossBand(canvas: Canvas, rows: i32, x0: f64, y0: f64, x1: f64, y1: f64): void {
  const weight: f32 = (y1 > y0 ? 1 : -1) / <f32>SAMPLES;
  const slope = (x1 - x0) / (y1 - y0);
  const end = min(max(y0, y1), <f64>rows) * SAMPLES - 0.5;
  for (let sample = <i32>max(0, ceil(min(y0, y1) * SAMPLES - 0.5)); sample < end; sample++) {
    const x = max(0, min(<f64>canvas.width, x0 + ((sample + 0.5) / SAMPLES - y0) * slope));
    const column = <i32>x;
    const row = sample / SAMPLES;
    const change = at<f32>(canvas.changes, row * (canvas.width + 2) + column);
    const beyond = weight * <f32>(x - column);
    store<f32>(change, load<f32>(change) + weight - beyond);
    store<f32>(change, load<f32>(change, 4) + beyond, 4);
    set<i32>(canvas.firsts, row, min(get<i32>(canvas.firsts, row), column));
    set<i32>(canvas.lasts, row, max(get<i32>(canvas.lasts, row), column + 1));
  }
}

function blend(byte: usize, target: i32, cover: f32): void {
  const old = <f32>load<u8>(byte);
  store<u8>(byte, <i32>(old + (<f32>(target & 255) - old) * cover + 0.5));
}

/** Sums a row's changes from left to right, and clears them. */
function coverRow(canvas: Canvas, row: i32, y: i32, rgb: i32, opacity: f32): void {
  const width = canvas.width;
  const changes = at<f32>(canvas.changes, row * (width + 2));
  const pixels = canvas.rows + y * canvas.stride + 1;
  const last = get<i32>(canvas.lasts, row);
  let winding: f32 = 0;
  for (let x = get<i32>(canvas.firsts, row); x <= last; x++) {
    winding += get<f32>(changes, x);
    set<f32>(changes, x, 0);
    const cover = abs(winding) < 1 ? abs(winding) * opacity : opacity;
    if (cover < 0.002) {
      while (x + 4 < last && !v128.any_true(v128.load(at<f32>(changes, x + 1)))) x += 4;
    } else if (x < width) {
      blend(pixels + 3 * x, rgb >> 16, cover);
      blend(pixels + 3 * x + 1, rgb >> 8, cover);
      blend(pixels + 3 * x + 2, rgb, cover);
    }
  }
  set<i32>(canvas.firsts, row, width + 1);
  set<i32>(canvas.lasts, row, 0);
}

/** Fills by the non-zero rule. Each edge is four f64, x0, y0, x1 and y1, in pixels from (`left`, `top`). */
export function fillEdges(canvas: Canvas, edges: usize, count: i32, left: f64, top: f64, rgb: i32, opacity: f32): void {
  const end = at<f64>(edges, 4 * count);
  let highest = <f64>canvas.height;
  let lowest: f64 = 0;
  for (let edge = edges; edge < end; edge += 32) {
    highest = min(highest, top + load<f64>(edge, 8));
    lowest = max(lowest, top + load<f64>(edge, 8));
  }
  const bottom = <i32>min(ceil(lowest), <f64>canvas.height);
  for (let first = <i32>max(0, highest); first < bottom; first += BAND) {
    const rows = min(BAND, bottom - first);
    for (let edge = edges; edge < end; edge += 32) {
      const y0 = top + load<f64>(edge, 8) - first;
      const y1 = top + load<f64>(edge, 24) - first;
      if ((y0 > 0 || y1 > 0) && (y0 < rows || y1 < rows))
        crossBand(canvas, rows, left + load<f64>(edge), y0, left + load<f64>(edge, 16), y1);
    }
    for (let row = 0; row < rows; row++) coverRow(canvas, row, first + row, rgb, opacity);
  }
}

/** Stretches RGBA pixels over a rectangle, without smoothing. Those with no alpha are left out. */
export function placePixels(
  canvas: Canvas,
  rgba: usize,
  width: i32,
  height: i32,
  left: i32,
  top: i32,
  across: i32,
  down: i32,
): void {
  const columns = allocate<i32>(across);
  for (let x = 0; x < across; x++) set<i32>(columns, x, <i32>(((x + 0.5) * width) / across));
  const end = min(across, canvas.width - left);
  for (let y = max(0, -top); y < min(down, canvas.height - top); y++) {
    const from = at<u32>(rgba, width * <i32>(((y + 0.5) * height) / down));
    const to = canvas.rows + (top + y) * canvas.stride + 1 + 3 * left;
    for (let x = max(0, -left); x < end; x++) {
      const pixel = get<u32>(from, get<i32>(columns, x));
      if (!(pixel >> 24)) continue;
      store<u16>(to + 3 * x, pixel);
      store<u8>(to + 3 * x, pixel >> 16, 2);
    }
  }
}

/** Stores each row as its difference from the one above, which suits shading. Nothing can be drawn after this. */
export function subtractRows(canvas: Canvas): void {
  const stride = <usize>canvas.stride;
  for (let row = canvas.rows + <usize>(canvas.height - 1) * stride; row > canvas.rows; row -= stride) {
    let byte = row;
    for (; byte + 16 <= row + stride; byte += 16)
      v128.store(byte, i8x16.sub(v128.load(byte), v128.load(byte - stride)));
    for (; byte < row + stride; byte++) store<u8>(byte, load<u8>(byte) - load<u8>(byte - stride));
    store<u8>(row, 2);
  }
}
