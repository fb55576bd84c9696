// Typed access to raw memory, and the few vector operations that several kernels share.

export function get<T>(array: usize, index: i32): T {
  return load<T>(array + <usize>index * sizeof<T>());
}

export function set<T>(array: usize, index: i32, value: T): void {
  store<T>(array + <usize>index * sizeof<T>(), value);
}

/** The address of an element. */
export function at<T>(array: usize, index: i32): usize {
  return array + <usize>index * sizeof<T>();
}

export function allocate<T>(count: i32): usize {
  const bytes = <usize>count * sizeof<T>();
  const array = heap.alloc(bytes);
  memory.fill(array, 0, bytes);
  return array;
}

/** 64-bit floats as a new array of `T`. */
export function narrowed<T>(values: usize, count: i32): usize {
  const array = allocate<T>(count);
  for (let i = 0; i < count; i++) set<T>(array, i, <T>get<f64>(values, i));
  return array;
}

export function roundUp(value: i32, step: i32): i32 {
  return ((value + step - 1) / step) * step;
}

export function dot(a: usize, b: usize, count: i32): f64 {
  let sums = f64x2.splat(0);
  let i = 0;
  for (; i + 1 < count; i += 2) sums = f64x2.add(sums, f64x2.mul(v128.load(at<f64>(a, i)), v128.load(at<f64>(b, i))));
  const sum = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
  return i < count ? sum + get<f64>(a, i) * get<f64>(b, i) : sum;
}

/** target += factor × source */
export function addScaled(target: usize, source: usize, factor: f64, count: i32): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 1 < count; i += 2) {
    const place = at<f64>(target, i);
    v128.store(place, f64x2.add(v128.load(place), f64x2.mul(factors, v128.load(at<f64>(source, i)))));
  }
  if (i < count) set<f64>(target, i, get<f64>(target, i) + factor * get<f64>(source, i));
}

/** Bits that sort as the number does. */
export function orderedBits(value: f32): u32 {
  const bits = reinterpret<i32>(value);
  return <u32>(bits ^ ((bits >> 31) | i32.MIN_VALUE));
}

export function fromOrderedBits(bits: u32): f32 {
  return reinterpret<f32>(<i32>bits ^ ((~(<i32>bits) >> 31) | i32.MIN_VALUE));
}

/** Merge sort of 64-bit keys, largest first. `spare` holds as many. */
export function sortDescending(keys: usize, count: i32, spare: usize): void {
  let from = keys;
  let to = spare;
  for (let run = 1; run < count; run <<= 1) {
    for (let first = 0; first < count; first += run << 1) {
      const middle = min(first + run, count);
      const end = min(middle + run, count);
      let left = first;
      let right = middle;
      let next = first;
      while (left < middle && right < end) {
        const a = get<u64>(from, left);
        const b = get<u64>(from, right);
        set<u64>(to, next++, max(a, b));
        left += <i32>(a >= b);
        right += <i32>(a < b);
      }
      while (left < middle) set<u64>(to, next++, get<u64>(from, left++));
      while (right < end) set<u64>(to, next++, get<u64>(from, right++));
    }
    const sorted = to;
    to = from;
    from = sorted;
  }
  if (from !== keys) memory.copy(keys, from, (<usize>count) << 3);
}
