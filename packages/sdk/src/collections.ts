/** Adds an item to the list that a key has, or starts that list. */
export function addTo<K, T>(lists: Map<K, T[]>, key: K, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

export function listsBy<T, K>(items: Iterable<T>, keyOfItem: (item: T) => K): Map<K, T[]> {
  const lists = new Map<K, T[]>();
  for (const item of items) addTo(lists, keyOfItem(item), item);
  return lists;
}

export const groupBy = <T>(items: Iterable<T>, keyOfItem: (item: T) => string): T[][] => [
  ...listsBy(items, keyOfItem).values(),
];

/** Positions grouped by key, in order of first appearance. */
export function groupPositions(keys: Iterable<string | number>): number[][] {
  const groups = new Map<string | number, number[]>();
  let position = 0;
  for (const key of keys) addTo(groups, key, position++);
  return [...groups.values()];
}

/** How often each item comes. */
export function countsOf<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The positions of the flags that are set. */
export const positionsOf = (flags: readonly boolean[]): number[] => flags.map((_, at) => at).filter((at) => flags[at]);

/** Where each piece starts, when `count` items are taken `size` at a time. */
export const startsOf = (count: number, size: number): number[] =>
  Array.from({ length: Math.ceil(count / size) }, (_, at) => at * size);

export const sumOf = <T>(items: readonly T[], count: (item: T) => number): number =>
  items.reduce((sum, item) => sum + count(item), 0);

/** The items that apply. */
export const those = <T>(items: readonly (T | false | undefined | null | 0 | "")[]): T[] =>
  items.filter((item): item is T => Boolean(item));
