import { expect, test } from "vitest";
import { findColumn, variableOf } from "../columns.js";
import { type SpssVariable, systemFile } from "../testing/system-file.js";
import { cellsOf, read } from "../testing/tables.js";

const variables: SpssVariable[] = [
  { name: "participant_id", width: 20, values: ["12345678901234567891", "Zoë", null, "s4"] },
  { name: "Größe", values: [1.75, -999, null, 151], missing: [-999] },
  { name: "rating", values: [1, 97, 99, -1], missingRange: [97, 99], missing: [-1], labels: { 1: "low" } },
  { name: "site", values: [2, 1, 3, 1], labels: { 1: "Leeds", 2: "St Andrews", 3: "Cardiff" }, nominal: true },
  { name: "children", values: [0, 1, 2, 3], nominal: true },
  { name: "scanned", format: 20, values: [13_797_216_000, null, null, null] },
];

test.each(
  [0, 1, 2].flatMap(
    (compression) =>
      [
        [compression, false],
        [compression, true],
      ] as const,
  ),
)("compression %i, big-endian %s", async (compression, bigEndian) => {
  expect(cellsOf(await read(systemFile(variables, compression, bigEndian)))).toEqual({
    participant_id: ["12345678901234567891", "Zoë", null, "s4"],
    Größe: ["1.75", null, null, "151"],
    rating: ["1", null, null, null],
    site: ["2", "1", "3", "1"],
    children: ["0", "1", "2", "3"],
    scanned: ["2020-01-01", null, null, null],
  });
});

test("numbers are groups only when they are nominal and each has a label", async () => {
  const table = await read(systemFile(variables));
  const variable = (name: string) => variableOf(findColumn(table, name), table);
  expect(variable("site")).toMatchObject({
    levels: ["Leeds", "St Andrews", "Cardiff"],
    codes: Int32Array.of(1, 0, 2, 0),
  });
  expect(variable("children").kind).toBe("number");
  expect(variable("rating").kind).toBe("number");
});
