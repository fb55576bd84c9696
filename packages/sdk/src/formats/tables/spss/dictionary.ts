// The layout is that of "System File Format" in the GNU PSPP Developers Guide.
import { ascii } from "../../bytes.js";
import { damaged, unsupported } from "../../faults.js";
import type { SpssCursor } from "./cursor.js";

export interface Variable {
  name: string;
  /** 0 for a number, or a string's length in bytes. A string past 255 bytes is stored as several such segments. */
  segments: number[];
  format: number;
  missingValues: Uint8Array[];
  missingRange?: [number, number];
  labels: [value: Uint8Array, label: Uint8Array][];
  isNominal: boolean;
}

export interface Dictionary {
  compression: number;
  /** -1 when the writer did not know. */
  caseCount: number;
  bias: number;
  variables: Variable[];
  decode(bytes: Uint8Array): string;
}

const record = { variable: 2, valueLabels: 3, labelledVariables: 4, document: 6, extension: 7, end: 999 };
const extension = {
  machine: 3,
  display: 11,
  longNames: 13,
  veryLongStrings: 14,
  encoding: 20,
  longStringLabels: 21,
  longStringMissing: 22,
};
const nominalMeasure = 1;
const segmentBytes = 252;

interface Stored extends Variable {
  shortName: Uint8Array;
}

function readVariable(cursor: SpssCursor): Stored | undefined {
  const [width, hasLabel, missingCount, printFormat] = [cursor.int32(), cursor.int32(), cursor.int32(), cursor.int32()];
  if (width < -1 || width > 255 || hasLabel >>> 1 || Math.abs(missingCount) > 3 || missingCount === -1) {
    throw damaged(cursor.name, "a variable's description is invalid");
  }
  cursor.take(4);
  const shortName = cursor.take(8);
  if (hasLabel) cursor.take(4 * Math.ceil(cursor.int32() / 4));
  const missingRange: Variable["missingRange"] = missingCount < 0 ? [cursor.float64(), cursor.float64()] : undefined;
  const missingValues = Array.from({ length: missingCount < 0 ? -missingCount - 2 : missingCount }, () =>
    cursor.take(8),
  );
  // Width -1 only continues the string before it.
  if (width < 0) return undefined;
  const format = (printFormat >> 16) & 255;
  return { name: "", shortName, segments: [width], format, missingValues, missingRange, labels: [], isNominal: false };
}

function readValueLabels(cursor: SpssCursor, slots: (Stored | undefined)[]): void {
  const labels: Variable["labels"] = [];
  for (let count = cursor.int32(); count > 0; count--) {
    const value = cursor.take(8);
    const length = cursor.byte();
    labels.push([value, cursor.take(length)]);
    cursor.take(7 - (length % 8));
  }
  if (cursor.int32() !== record.labelledVariables) throw damaged(cursor.name, "its value labels belong to no variable");
  for (let count = cursor.int32(); count > 0; count--) {
    const variable = slots[cursor.int32() - 1];
    if (variable) variable.labels = labels;
  }
}

function decoderOf(cursor: SpssCursor, extensions: Map<number, Uint8Array>): Dictionary["decode"] {
  const named = extensions.get(extension.encoding);
  const machine = extensions.get(extension.machine);
  const codePage = machine?.length === 32 ? cursor.over(machine.subarray(28)).int32() : 0;
  const byCodePage = codePage === 65001 ? "utf-8" : `windows-${codePage >= 1250 && codePage <= 1258 ? codePage : 1252}`;
  const encoding = named ? ascii(named.subarray(0, 40)) : byCodePage;
  try {
    const decoder = new TextDecoder(encoding);
    return (bytes) => decoder.decode(bytes).replaceAll("\0", "").trim();
  } catch {
    throw unsupported(cursor.name, "uses a text encoding that is not known here", "Save it from SPSS in Unicode mode.");
  }
}

/** Joins the segments of very long strings, and gives each variable its long name. */
function nameVariables(
  file: string,
  stored: Stored[],
  extensions: Map<number, Uint8Array>,
  decode: Dictionary["decode"],
): Variable[] {
  const pairsIn = (subtype: number) =>
    new Map(
      decode(extensions.get(subtype) ?? new Uint8Array())
        .split("\t")
        .map((pair) => [pair.split("=")[0].toUpperCase(), pair.split("=")[1]]),
    );
  const [longNames, widths] = [pairsIn(extension.longNames), pairsIn(extension.veryLongStrings)];
  const variables: Variable[] = [];
  for (let at = 0; at < stored.length; ) {
    const shortName = decode(stored[at].shortName);
    const count = Math.ceil(Number(widths.get(shortName.toUpperCase()) ?? 1) / segmentBytes);
    const segments = stored.slice(at, at + count).map((part) => part.segments[0]);
    if (!(count >= 1) || segments.length !== count || (count > 1 && segments.includes(0)))
      throw damaged(file, "a long string has lost a part");
    variables.push({ ...stored[at], name: longNames.get(shortName.toUpperCase()) || shortName, segments });
    at += count;
  }
  return variables;
}

/** Labels and missing values of strings past 8 bytes have records of their own, which go by long name. */
function readLongStringRecords(
  file: SpssCursor,
  extensions: Map<number, Uint8Array>,
  { variables, decode }: Dictionary,
): void {
  const byName = new Map(variables.map((variable) => [variable.name.toUpperCase(), variable]));
  for (const subtype of [extension.longStringLabels, extension.longStringMissing]) {
    const cursor = file.over(extensions.get(subtype) ?? new Uint8Array());
    const counted = () => cursor.take(cursor.int32());
    while (cursor.left) {
      const named = byName.get(decode(counted()).toUpperCase());
      const variable = named?.segments[0] ? named : undefined;
      if (subtype === extension.longStringLabels) {
        cursor.take(4);
        const labels: Variable["labels"] = [];
        for (let count = cursor.int32(); count > 0; count--) labels.push([counted(), counted()]);
        if (variable) variable.labels = labels;
      } else {
        const [count, length] = [cursor.byte(), cursor.int32()];
        const values = Array.from({ length: count }, () => cursor.take(length));
        if (variable) variable.missingValues = values;
      }
    }
  }
}

export const slotsOf = (width: number): number => Math.max(1, Math.ceil(width / 8));

/** Reads from the start of the file up to its data. */
export function readDictionary(cursor: SpssCursor): Dictionary {
  cursor.take(72);
  const compression = cursor.int32();
  cursor.take(4);
  const [caseCount, bias] = [cursor.int32(), cursor.float64()];
  cursor.take(84);
  if (compression < 0 || compression > 2 || !Number.isInteger(bias))
    throw damaged(cursor.name, "its header is invalid");

  const slots: (Stored | undefined)[] = [];
  const extensions = new Map<number, Uint8Array>();
  for (let type = cursor.int32(); type !== record.end; type = cursor.int32()) {
    if (type === record.variable) slots.push(readVariable(cursor));
    else if (type === record.valueLabels) readValueLabels(cursor, slots);
    else if (type === record.document) cursor.take(80 * cursor.int32());
    else if (type === record.extension) extensions.set(cursor.int32(), cursor.take(cursor.int32() * cursor.int32()));
    else throw damaged(cursor.name, `it has a record of unknown type ${type}`);
  }
  cursor.take(4);

  const stored = slots.filter((slot) => slot !== undefined);
  if (!stored.length || stored.reduce((sum, { segments }) => sum + slotsOf(segments[0]), 0) !== slots.length) {
    throw damaged(cursor.name, "its variables do not fill its rows");
  }
  const display = cursor.over(extensions.get(extension.display) ?? new Uint8Array());
  const displayBytes = display.left / stored.length;
  if (displayBytes === 8 || displayBytes === 12) {
    for (const variable of stored)
      variable.isNominal = display.over(display.take(displayBytes)).int32() === nominalMeasure;
  }
  const decode = decoderOf(cursor, extensions);
  const dictionary = {
    compression,
    caseCount,
    bias,
    decode,
    variables: nameVariables(cursor.name, stored, extensions, decode),
  };
  readLongStringRecords(cursor, extensions, dictionary);
  return dictionary;
}
