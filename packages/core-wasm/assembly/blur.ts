function mirrored(at: usize, reach: usize, tap: v128): v128 {
  return f32x4.mul(f32x4.add(v128.load(at - reach), v128.load(at + reach)), tap);
}

/**
 * One pass of a symmetric blur over f32 values: target[i] = Σ taps[|k|] · source[i + k · stride], for k from -radius
 * to radius. Edges are the caller's business: the source must be readable that far before and after.
 */
export function convolve(source: usize, target: usize, count: i32, stride: i32, taps: usize, radius: i32): void {
  const step = usize(stride) << 2;
  const bytes = usize(count) << 2;
  const lastTap = taps + (usize(radius) << 2);
  let offset: usize = 0;
  for (; offset + 128 <= bytes; offset += 128) {
    let before = source + offset;
    let after = before;
    let tap = v128.load32_splat(taps);
    let a = f32x4.mul(v128.load(after), tap);
    let b = f32x4.mul(v128.load(after, 16), tap);
    let c = f32x4.mul(v128.load(after, 32), tap);
    let d = f32x4.mul(v128.load(after, 48), tap);
    let e = f32x4.mul(v128.load(after, 64), tap);
    let f = f32x4.mul(v128.load(after, 80), tap);
    let g = f32x4.mul(v128.load(after, 96), tap);
    let h = f32x4.mul(v128.load(after, 112), tap);
    for (let next = taps + 4; next <= lastTap; next += 4) {
      before -= step;
      after += step;
      tap = v128.load32_splat(next);
      a = f32x4.add(a, f32x4.mul(f32x4.add(v128.load(before), v128.load(after)), tap));
      b = f32x4.add(b, f32x4.mul(f32x4.add(v128.load(before, 16), v128.load(after, 16)), tap));
      c = f32x4.add(c, f32x4.mul(f32x4.add(v128.load(before, 32), v128.load(after, 32)), tap));
      d = f32x4.add(d, f32x4.mul(f32x4.add(v128.load(before, 48), v128.load(after, 48)), tap));
      e = f32x4.add(e, f32x4.mul(f32x4.add(v128.load(before, 64), v128.load(after, 64)), tap));
      f = f32x4.add(f, f32x4.mul(f32x4.add(v128.load(before, 80), v128.load(after, 80)), tap));
      g = f32x4.add(g, f32x4.mul(f32x4.add(v128.load(before, 96), v128.load(after, 96)), tap));
      h = f32x4.add(h, f32x4.mul(f32x4.add(v128.load(before, 112), v128.load(after, 112)), tap));
    }
    const out = target + offset;
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
    v128.store(out, e, 64);
    v128.store(out, f, 80);
    v128.store(out, g, 96);
    v128.store(out, h, 112);
  }
  for (; offset + 16 <= bytes; offset += 16) {
    let sum = f32x4.mul(v128.load(source + offset), v128.load32_splat(taps));
    for (let k: usize = 1; k <= usize(radius); k++) {
      sum = f32x4.add(sum, inline.always(mirrored(source + offset, k * step, v128.load32_splat(taps + (k << 2)))));
    }
    v128.store(target + offset, sum);
  }
  for (; offset < bytes; offset += 4) {
    const at = source + offset;
    let sum = load<f32>(at) * load<f32>(taps);
    for (let k: usize = 1; k <= usize(radius); k++) {
      sum += (load<f32>(at - k * step) + load<f32>(at + k * step)) * load<f32>(taps + (k << 2));
    }
    store<f32>(target + offset, sum);
  }
}
