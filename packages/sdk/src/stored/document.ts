// What stored results and specs share: JSON with a format version, checked against its schema when it is read.
import { analyses } from "../analyses/list.js";
import { InputError } from "../errors.js";
import { decodeText, readBytes } from "../formats/bytes.js";
import type { Source } from "../formats/source.js";
import type { Analysis } from "../registry/analysis.js";
import { version } from "../version.js";

export const storedNames = { result: "result.json", spec: "spec.json", maps: "maps.truer" } as const;

/** Well under the longest text that the runtime can hold. */
const LARGEST_JSON = 2 ** 28;

type JsonSchema = {
  type?: string;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  items?: JsonSchema;
  minItems?: number;
  properties?: Record<string, JsonSchema>;
  required?: string[];
};

export const damaged = (name: string, why: string): InputError =>
  new InputError("damaged-file", {
    culprit: name,
    problem: `${name} is damaged, or truer did not write it: ${why}.`,
    fix: "Restore it from a copy, or run the analysis again with --out.",
  });

export function checkFormat(name: string, found: unknown, readable: number): void {
  if (!Number.isInteger(found) || Number(found) < 1) throw damaged(name, "it has no format version");
  if (Number(found) <= readable) return;
  throw new InputError("newer-format", {
    culprit: name,
    problem: `${name} is in format ${found}, and truer ${version} reads up to format ${readable}.`,
    fix: "Update truer.",
  });
}

/** Parses a stored file as far as its format version and the analysis that it belongs to. */
export async function readDocument(source: Source, readable: number) {
  const { name } = source;
  const text = decodeText(await readBytes(source, LARGEST_JSON));
  let document: Record<string, unknown>;
  try {
    document = JSON.parse(text) ?? {};
  } catch {
    throw damaged(name, "it is not complete JSON");
  }
  checkFormat(name, document.formatVersion, readable);
  if (typeof document.analysis !== "string") throw damaged(name, "it names no analysis");
  const analysis: Analysis | undefined = analyses.find((each) => each.name === document.analysis);
  if (analysis) return { document, analysis };
  throw new InputError("unknown-analysis", {
    culprit: name,
    problem: `${name} belongs to the analysis "${document.analysis}", which truer ${version} does not have.`,
    fix: "Update truer.",
  });
}

const typeOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** Returns `value` if it fits the schema. JSON writes NaN as null, so a null in a number's place becomes NaN again. */
export function conform(name: string, value: unknown, schema: JsonSchema, path = ""): unknown {
  if (schema.anyOf) {
    const fitting = schema.anyOf.find(({ type }) => type === typeOf(value)) ?? schema.anyOf[0];
    return conform(name, value, fitting, path);
  }
  if (schema.type === "number" && value === null) return Number.NaN;
  const isWrong =
    (schema.type && schema.type !== typeOf(value)) ||
    (schema.enum && !schema.enum.includes(value)) ||
    (Array.isArray(value) && value.length < (schema.minItems ?? 0));
  if (isWrong) throw damaged(name, `"${path}" is ${value === undefined ? "missing" : "not what it should be"}`);
  if (Array.isArray(value))
    return value.map((item, index) => conform(name, item, schema.items ?? {}, `${path}[${index}]`));
  const record = value as Record<string, unknown>;
  for (const [key, field] of Object.entries(schema.properties ?? {})) {
    if (record[key] === undefined && !schema.required?.includes(key)) continue;
    record[key] = conform(name, record[key], field, path ? `${path}.${key}` : key);
  }
  return value;
}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
