// Normal noise by Marsaglia and Tsang's ziggurat, which is exact in the tails, from Doty-Humphrey's sfc64.
import { convolve } from "./blur";

const LAYERS = 1024;
/** Where the tail begins, and the area of each layer: the pair at which the layers stack exactly to the top. */
const BASE_EDGE = 4.038849846109505;
const LAYER_AREA = 0.0012263246463530852;
const WORD_RANGE = 2147483648.0;

/** Each layer's right edge, widest first, as f64. */
const edges = memory.data((LAYERS + 1) * 8, 8);
/** Per layer, two f32: the scale from a signed word to a value, and the next layer's edge. */
const fastPath = memory.data(LAYERS * 8, 8);

function bell(x: f64): f64 {
  return Math.exp(-0.5 * x * x);
}

function edgeOf(layer: i32): f64 {
  return load<f64>(edges + (layer << 3));
}

function buildLayers(): void {
  store<f64>(edges, LAYER_AREA / bell(BASE_EDGE));
  store<f64>(edges, BASE_EDGE, 8);
  for (let layer = 2; layer < LAYERS; layer++) {
    const below = edgeOf(layer - 1);
    store<f64>(edges + (layer << 3), Math.sqrt(-2.0 * Math.log(LAYER_AREA / below + bell(below))));
  }
  for (let layer = 0; layer < LAYERS; layer++) {
    store<f32>(fastPath + (layer << 3), f32(edgeOf(layer) / WORD_RANGE));
    store<f32>(fastPath + (layer << 3), f32(edgeOf(layer + 1)), 4);
  }
}

/** The rare slow path has a stream of its own (SplitMix64), so that the main one can stay in registers. */
let spareState: u64 = 0;

function spareBits(): u64 {
  spareState += 0x9e3779b97f4a7c15;
  const first = (spareState ^ (spareState >> 30)) * 0xbf58476d1ce4e5b9;
  const second = (first ^ (first >> 27)) * 0x94d049bb133111eb;
  return second ^ (second >> 31);
}

function spareUniform(): f64 {
  return (f64(u32(spareBits() >> 32)) + 0.5) / (2.0 * WORD_RANGE);
}

/** The value of a word that fell outside its layer's rectangle: in the tail, in a wedge, or drawn again. */
function settle(first: i32): f32 {
  let word = first;
  while (true) {
    const layer = word & (LAYERS - 1);
    const x = (f64(word) * edgeOf(layer)) / WORD_RANGE;
    if (abs(x) < edgeOf(layer + 1)) return f32(x);
    if (layer === 0) {
      let beyond: f64;
      do beyond = -Math.log(spareUniform()) / BASE_EDGE;
      while (-2.0 * Math.log(spareUniform()) < beyond * beyond);
      return f32(copysign(BASE_EDGE + beyond, x));
    }
    const floor = bell(edgeOf(layer));
    if (floor + (spareUniform() * LAYER_AREA) / edgeOf(layer) < bell(x)) return f32(x);
    word = i32(spareBits());
  }
}

/** Stores a word's value, and says whether it needs `settle`. */
function storeQuickly(target: usize, word: i32): bool {
  const layer = usize(word & (LAYERS - 1)) << 3;
  const x = f32(word) * load<f32>(layer, fastPath);
  store<f32>(target, x);
  return abs(x) >= load<f32>(layer, fastPath + 4);
}

/** Fills `target` with standard normal f32 values, a pure function of the key. It needs room for an even count. */
export function fillNormal(target: usize, count: i32, keyLow: u32, keyHigh: u32): void {
  if (edgeOf(0) === 0.0) buildLayers();
  spareState = (u64(keyHigh) << 32) | u64(keyLow);
  let a = spareBits();
  let b = spareBits();
  let c = spareBits();
  const end = target + (usize(count) << 2);
  let at = target;
  while (at < end) {
    // The inner loop holds no call, so nothing is spilled in it.
    let bits: u64;
    do {
      bits = a + b + u64(at - target);
      a = b ^ (b >> 11);
      b = c + (c << 3);
      c = rotl<u64>(c, 24) + bits;
      at += 8;
      if (inline.always(storeQuickly(at - 8, i32(bits)))) break;
      if (inline.always(storeQuickly(at - 4, i32(bits >> 32)))) break;
    } while (at < end);
    if (inline.always(storeQuickly(at - 8, i32(bits)))) store<f32>(at - 8, settle(i32(bits)));
    if (inline.always(storeQuickly(at - 4, i32(bits >> 32)))) store<f32>(at - 4, settle(i32(bits >> 32)));
  }
}

/**
 * Blurs a padded box and keeps its middle. `plan` is nine i32: the middle's size, the radius (which is the padding)
 * and the address of the taps, each for x, y and z. `scratch` holds two padded slices.
 */
export function blurMiddle(padded: usize, target: usize, scratch: usize, plan: usize): void {
  const nx = load<i32>(plan);
  const ny = load<i32>(plan, 4);
  const nz = load<i32>(plan, 8);
  const rx = load<i32>(plan, 12);
  const ry = load<i32>(plan, 16);
  const rz = load<i32>(plan, 20);
  const row = nx + 2 * rx;
  const slice = row * (ny + 2 * ry);
  const rows = scratch + (usize(slice) << 2);
  for (let z = 0; z < nz; z++) {
    convolve(padded + (usize((z + rz) * slice) << 2), scratch, slice, slice, load<u32>(plan, 32), rz);
    convolve(scratch + (usize(ry * row) << 2), rows, ny * row, row, load<u32>(plan, 28), ry);
    for (let y = 0; y < ny; y++) {
      const out = target + (usize((z * ny + y) * nx) << 2);
      convolve(rows + (usize(y * row + rx) << 2), out, nx, 1, load<u32>(plan, 24), rx);
    }
  }
}
