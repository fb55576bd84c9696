import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../errors.js";
import { sourceOf } from "../source.js";
import { readMatrix } from "./read-matrix.js";
import { systemFile } from "./testing/system-file.js";
import { cellsOf, read } from "./testing/tables.js";
import { workbook } from "./testing/workbook.js";

const ids = Array.from({ length: 12 }, (_, i) => `sub-${i + 100}`);
const scores = ids.map((_, i) => i * 1.25 - 3);
const rows = [["id", "score", "site"], ...ids.map((id, i) => [id, scores[i], 1 + (i % 2)])];
const variables = [
  { name: "id", width: 12, values: ids },
  { name: "score", values: scores, missing: [-999] },
  { name: "site", values: ids.map((_, i) => 1 + (i % 2)), labels: { 1: "A", 2: "B" } },
];
const text = (separator: string) => new TextEncoder().encode(rows.map((row) => `${row.join(separator)}\n`).join(""));

const files = [
  { format: "XLSX", bytes: workbook({ Data: rows }), knowsItsLength: true, hasChecksums: true },
  { format: "stored XLSX", bytes: workbook({ Data: rows }, 0), knowsItsLength: true, hasChecksums: true },
  ...[0, 1, 2].map((kind) => ({
    format: `SPSS ${kind}`,
    bytes: systemFile(variables, kind),
    knowsItsLength: true,
    hasChecksums: false,
  })),
  ...[",", "\t", " "].map((mark) => ({
    format: `text by "${mark}"`,
    bytes: text(mark),
    knowsItsLength: false,
    hasChecksums: false,
  })),
];

const unlessRefused = <T>(reading: Promise<T>) =>
  reading.catch((error) => (error instanceof InputError ? undefined : Promise.reject(error)));

describe.each(files)("$format", ({ bytes, knowsItsLength, hasChecksums }) => {
  const place = fc.nat(bytes.length - 1);

  test("cut short is refused, or right as far as it goes", async () => {
    const whole = cellsOf(await read(bytes));
    const property = fc.asyncProperty(place, async (length) => {
      const table = await unlessRefused(read(bytes.subarray(0, length)));
      if (table && knowsItsLength) expect(cellsOf(table)).toEqual(whole);
      // Nothing in text shows that its last cell is incomplete.
      else if (table) expect(cellsOf(table).score.slice(0, -1)).toEqual(whole.score.slice(0, table.rowCount - 1));
    });
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });

  test("corrupted is refused, or still a table", async () => {
    const whole = cellsOf(await read(bytes));
    const edits = fc.array(fc.tuple(place, fc.oneof(fc.nat(255), fc.constantFrom(0, 127, 255, 34, 10))), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.asyncProperty(edits, async (changes) => {
      const corrupt = bytes.slice();
      for (const [at, value] of changes) corrupt[at] = value;
      const table = await unlessRefused(read(corrupt));
      if (table && hasChecksums) expect(cellsOf(table)).toEqual(whole);
      for (const { cells } of table?.columns ?? []) expect(cells).toHaveLength(table?.rowCount ?? 0);
    });
    await fc.assert(property, { seed: 3, numRuns: 400 });
  });
});

test("any text is a table, a matrix or a clear refusal", async () => {
  const pieces = fc.constantFrom(...'0 1 2,5 a id # " NA - . Total sep='.split(" "), ",", ";", "\t", " ", "\n", "\n");
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 30, size: "max" }), async (parts) => {
    const table = await unlessRefused(read(parts.join("")));
    if (table) expect(table.columns.length * table.rowCount).toBeGreaterThan(0);
    const matrix = await unlessRefused(readMatrix(sourceOf("m.txt", parts.join(""))));
    if (matrix) expect(matrix.values).toHaveLength(matrix.rows * matrix.columns);
  });
  await fc.assert(property, { seed: 4, numRuns: 3000 });
});
