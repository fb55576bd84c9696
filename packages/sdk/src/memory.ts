type ArrayType<T> = { BYTES_PER_ELEMENT: number; new (buffer: ArrayBufferLike): T };

/** A zeroed array that workers can read without a copy, where the platform has shared memory. */
export function sharedArray<T>(type: ArrayType<T>, length: number): T {
  return new type(new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(length * type.BYTES_PER_ELEMENT));
}
