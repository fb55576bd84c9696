import { readBytes } from "../../formats/bytes.js";
import type { Source } from "../../formats/source.js";

const MOST_HELD_BYTES = 16 << 20;

/** Lets `use` start a small file as often as it likes, for its header and then its data, while it is fetched once. */
export async function whileHeld<T>(sources: readonly Source[], use: (held: Source[]) => Promise<T>): Promise<T> {
  const fetched = new Map<Source, Promise<Uint8Array>>();
  const hold = (source: Source): Source => ({
    name: source.name,
    size: source.size,
    sibling: source.sibling?.bind(source),
    async *stream() {
      if (!fetched.has(source)) fetched.set(source, readBytes(source));
      yield await (fetched.get(source) as Promise<Uint8Array>);
    },
  });
  try {
    return await use(sources.map((source) => (source.size > MOST_HELD_BYTES ? source : hold(source))));
  } finally {
    fetched.clear();
  }
}
