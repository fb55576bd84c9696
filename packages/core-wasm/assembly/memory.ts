// Every thread has its own instance and memory, so a bump allocator that is reset per task is enough.

/** Reserves zeroed, 16-byte aligned memory until the next `releaseAll`. */
export function reserve(bytes: usize): usize {
  const pointer = heap.alloc(bytes);
  memory.fill(pointer, 0, bytes);
  return pointer;
}

/** The same without clearing it: for what is written at once, or is sized to a worst case that seldom comes. */
export function reserveUntouched(bytes: usize): usize {
  return heap.alloc(bytes);
}

export function releaseAll(): void {
  heap.reset();
}
