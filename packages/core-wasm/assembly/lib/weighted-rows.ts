// Adds weighted rows to a sum a stretch at a time, so that the stretch stays in registers while all the rows pass.

function add32(sum: usize, place: usize, terms: usize, end: usize): void {
  let a = v128.load(sum);
  let b = v128.load(sum, 16);
  let c = v128.load(sum, 32);
  let d = v128.load(sum, 48);
  let e = v128.load(sum, 64);
  let f = v128.load(sum, 80);
  let g = v128.load(sum, 96);
  let h = v128.load(sum, 112);
  do {
    const row = load<usize>(terms) + place;
    const weight = v128.load32_splat(terms, 4);
    a = f32x4.add(a, f32x4.mul(weight, v128.load(row)));
    b = f32x4.add(b, f32x4.mul(weight, v128.load(row, 16)));
    c = f32x4.add(c, f32x4.mul(weight, v128.load(row, 32)));
    d = f32x4.add(d, f32x4.mul(weight, v128.load(row, 48)));
    e = f32x4.add(e, f32x4.mul(weight, v128.load(row, 64)));
    f = f32x4.add(f, f32x4.mul(weight, v128.load(row, 80)));
    g = f32x4.add(g, f32x4.mul(weight, v128.load(row, 96)));
    h = f32x4.add(h, f32x4.mul(weight, v128.load(row, 112)));
    terms += 8;
  } while (terms < end);
  v128.store(sum, a);
  v128.store(sum, b, 16);
  v128.store(sum, c, 32);
  v128.store(sum, d, 48);
  v128.store(sum, e, 64);
  v128.store(sum, f, 80);
  v128.store(sum, g, 96);
  v128.store(sum, h, 112);
}

function add8(sum: usize, place: usize, terms: usize, end: usize): void {
  let a = v128.load(sum);
  let b = v128.load(sum, 16);
  do {
    const row = load<usize>(terms) + place;
    const weight = v128.load32_splat(terms, 4);
    a = f32x4.add(a, f32x4.mul(weight, v128.load(row)));
    b = f32x4.add(b, f32x4.mul(weight, v128.load(row, 16)));
    terms += 8;
  } while (terms < end);
  v128.store(sum, a);
  v128.store(sum, b, 16);
}

/** `length` is a multiple of 8. There is at least one term, and each is a row's address and then its weight. */
export function addWeightedRows(sum: usize, length: i32, terms: usize, end: usize): void {
  const bytes = (<usize>length) << 2;
  let place: usize = 0;
  for (; place + 128 <= bytes; place += 128) inline.always(add32(sum + place, place, terms, end));
  for (; place < bytes; place += 32) inline.always(add8(sum + place, place, terms, end));
}
