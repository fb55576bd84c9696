import { damaged, unsupported } from "../faults.js";
import { parseNumbers } from "../text-numbers.js";

/** The attributes of a .HEAD file, whose numbers are parsed only when asked for. */
export class Attributes {
  private readonly found = new Map<string, { count: number; body: string }>();

  constructor(
    readonly name: string,
    text: string,
  ) {
    if (text.trimStart().startsWith("<"))
      throw unsupported(name, "has an XML header", "Convert it with 3dAFNItoNIFTI.");
    const starts = [...text.matchAll(/type\s*=\s*\w+-attribute\s+name\s*=\s*(\S+)\s+count\s*=\s*(\d+)/g)];
    if (starts.length === 0) throw damaged(name, "it is not an AFNI header");
    for (const [index, start] of starts.entries()) {
      const body = text.slice(start.index + start[0].length, starts[index + 1]?.index);
      this.found.set(start[1], { count: Number(start[2]), body });
    }
    // Optional attributes, such as the scale factors, may have been lost with the end of the file.
    const last = starts[starts.length - 1];
    if (!last[0].includes("string")) this.numbers(last[1]);
    else if (!text.trimEnd().endsWith("~")) throw damaged(name, "its last attribute is cut short");
  }

  numbers(key: string): number[] | undefined {
    const attribute = this.found.get(key);
    return attribute && [...parseNumbers(this.name, key, attribute.body, attribute.count)];
  }

  required(key: string, count: number): number[] {
    const values = this.numbers(key);
    if (!values || values.length < count) throw damaged(this.name, `its header lacks ${key}`);
    return values.slice(0, count);
  }

  /** A string opens with a quote, and a tilde ends each of its parts. */
  strings(key: string): string[] | undefined {
    return this.found.get(key)?.body.trim().replace(/^'|~$/g, "").split("~");
  }
}

export const integerAttribute = (key: string, values: number[]) => attribute("integer", key, values);
export const floatAttribute = (key: string, values: number[]) => attribute("float", key, values);

export function stringAttribute(key: string, value: string): string {
  const plain = value.replace(/[^ -}]/g, "_");
  return `\ntype = string-attribute\nname = ${key}\ncount = ${plain.length + 1}\n'${plain}~\n`;
}

const attribute = (type: string, key: string, values: number[]) =>
  `\ntype = ${type}-attribute\nname = ${key}\ncount = ${values.length}\n ${values.join(" ")}\n`;
