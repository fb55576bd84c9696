/** A named run of bytes. Whether it is a file, an upload or a buffer is the caller's business. */
export interface Source {
  /** The path as the user would say it, with forward slashes. Ids and formats are read from it. */
  name: string;
  size: number;
  /** Starts from the first byte on every call. Readers never change the chunks. */
  stream(): AsyncIterable<Uint8Array>;
  /** Another file by its path from this one's folder: the other half of a pair, or a map that a table names. */
  sibling?(relativePath: string): Promise<Source | undefined>;
}

/** A file that an analysis hands back. Its bytes are made only when asked for. */
export interface Artefact {
  /** A relative path with forward slashes. */
  name: string;
  bytes(): Promise<Uint8Array>;
}

export function sourceOf(name: string, content: Uint8Array | string): Source {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return {
    name,
    size: bytes.length,
    async *stream() {
      yield bytes;
    },
  };
}

export const textArtefact = (name: string, text: () => string): Artefact => ({
  name,
  bytes: async () => new TextEncoder().encode(text()),
});
