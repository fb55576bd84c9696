import { allocate, fromOrderedBits, get, orderedBits, set, sortDescending } from "./arrays";

const LAST_FEATURE: u32 = 0x7fffffff;

/** A growing list of features, each with a strength and a sign. As keys, they sort by strength, then earliest first. */
@unmanaged
export class Hits {
  count: i32 = 0;
  private capacity: i32 = 0;
  private keys: usize = 0;

  private grow(): void {
    const keys = heap.alloc((<usize>max(4, this.capacity * 2)) << 3);
    memory.copy(keys, this.keys, (<usize>this.count) << 3);
    this.capacity = max(4, this.capacity * 2);
    this.keys = keys;
  }

  push(feature: i32, strength: f32, negative: bool): void {
    if (this.count === this.capacity) this.grow();
    const place = ((LAST_FEATURE - <u32>feature) << 1) | <u32>negative;
    set<u64>(this.keys, this.count++, ((<u64>orderedBits(strength)) << 32) | <u64>place);
  }

  feature(index: i32): i32 {
    return <i32>(LAST_FEATURE - (get<u32>(this.keys, index * 2) >> 1));
  }

  negative(index: i32): bool {
    return <bool>(get<u32>(this.keys, index * 2) & 1);
  }

  strength(index: i32): f32 {
    return fromOrderedBits(get<u32>(this.keys, index * 2 + 1));
  }

  /** `spare` has room for every hit. */
  keepStrongest(count: i32, spare: usize): void {
    sortDescending(this.keys, this.count, spare);
    this.count = min(this.count, count);
  }
}

export function createHitLists(count: i32): usize {
  return allocate<u8>(count * <i32>offsetof<Hits>());
}

export function hitList(lists: usize, index: i32): Hits {
  return changetype<Hits>(lists + <usize>index * offsetof<Hits>());
}
