export const MB = 2 ** 20;
export const GB = 2 ** 30;

type ArrayType<T> = { BYTES_PER_ELEMENT: number; new (buffer: ArrayBufferLike): T };

/** A zeroed array that workers can read without a copy, where the platform has shared memory. */
export function sharedArray<T>(type: ArrayType<T>, length: number): T {
  return new type(new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(length * type.BYTES_PER_ELEMENT));
}

const BLOCK_BYTES = 1 << 26;

/** Zeroed arrays in shared memory. They are cut from large blocks, which cost far less to make than a buffer each. */
export function sharedViews<T extends Float32Array | Uint8Array>(
  type: ArrayType<T>,
  count: number,
  length: number,
): T[] {
  const perBlock = Math.max(1, Math.floor(BLOCK_BYTES / (Math.max(1, length) * type.BYTES_PER_ELEMENT)));
  const views: T[] = [];
  while (views.length < count) {
    const some = Math.min(perBlock, count - views.length);
    const block = sharedArray(type, some * length);
    for (let at = 0; at < some; at++) views.push(block.subarray(at * length, (at + 1) * length) as T);
  }
  return views;
}

/**
 * Returns a function that gives zeroed shared floats, each time over the last ones. A shared buffer is freed only once
 * every worker that saw it has collected its garbage, so one for each round of a loop would pile up.
 */
export function reusedFloats(): (length: number) => Float32Array {
  let all: Float32Array = new Float32Array(0);
  return (length) => {
    if (all.length >= length) return all.subarray(0, length).fill(0);
    all = sharedArray(Float32Array, length);
    return all;
  };
}
