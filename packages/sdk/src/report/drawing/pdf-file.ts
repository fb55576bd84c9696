import { deflate, joinBytes } from "../../formats/bytes.js";

const encode = (text: string) => new TextEncoder().encode(text);

/** The numbered objects of a PDF. It holds no date, so two runs' files are identical. */
export class PdfFile {
  readonly #objects: Promise<Uint8Array[]>[] = [];

  /** The reference that the object after `skipped` others will get. */
  next(skipped = 0): string {
    return `${this.#objects.length + 1 + skipped} 0 R`;
  }

  /** Adds a dictionary with these entries, and returns the reference to it. */
  add(entries: string): string {
    return this.#push(Promise.resolve([encode(`<<${entries}>>`)]));
  }

  addStream(content: string | Uint8Array, entries = ""): string {
    return this.addDeflated(deflate(typeof content === "string" ? encode(content) : content), entries);
  }

  addDeflated(deflated: Promise<Uint8Array>, entries: string): string {
    const opening = (length: number) => encode(`<<${entries} /Filter /FlateDecode /Length ${length}>>\nstream\n`);
    return this.#push(deflated.then((bytes) => [opening(bytes.length), bytes, encode("\nendstream")]));
  }

  async bytes(trailer: string): Promise<Uint8Array> {
    // Characters past ASCII in the second line tell programs that the file is not text.
    const parts: Uint8Array[] = [encode("%PDF-1.4\n%éé\n")];
    let size = parts[0].length;
    const entries = ["0000000000 65535 f \n"];
    for (const body of await Promise.all(this.#objects)) {
      const object = joinBytes([encode(`${entries.length} 0 obj\n`), ...body, encode("\nendobj\n")]);
      entries.push(`${String(size).padStart(10, "0")} 00000 n \n`);
      parts.push(object);
      size += object.length;
    }
    const table = `xref\n0 ${entries.length}\n${entries.join("")}`;
    return joinBytes([
      ...parts,
      encode(`${table}trailer\n<</Size ${entries.length} ${trailer}>>\nstartxref\n${size}\n%%EOF\n`),
    ]);
  }

  #push(object: Promise<Uint8Array[]>): string {
    return `${this.#objects.push(object)} 0 R`;
  }
}
