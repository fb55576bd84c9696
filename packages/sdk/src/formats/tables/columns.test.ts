import fc from "fast-check";
import { expect, test } from "vitest";
import type { Table } from "../table.js";
import { numberIn } from "./cells.js";
import { categoryOf, findColumn, numbersOf, selectRows, variableOf } from "./columns.js";
import { compareNaturally } from "./natural-order.js";
import { read, refusal } from "./testing/tables.js";
import { tsvText } from "./write.js";

function columnOf(text: string) {
  const column = { name: "x", cells: text.split("|").map((cell) => cell || null) };
  const table: Table = { name: "t.csv", columns: [column], rowCount: column.cells.length };
  return [column, table] as const;
}

test("a column is found whatever its case, and a slip gets the nearest name", async () => {
  const table = await read("id,Raven Score,a,A\ns1,1,2,3\n");
  expect(findColumn(table, " raven  score").name).toBe("Raven Score");
  expect(findColumn(table, "A").cells).toEqual(["3"]);
  expect((await refusal(() => findColumn(table, "ravn score"))).fix).toBe('Did you mean "Raven Score"?');
});

test("a stray word names its cell and its owner, even after rows are chosen", async () => {
  const whole = { ...(await read("id,x\n\ns1,1\ns2,2\ns3,two\n")), rowNames: ["s1", "s2", "s3"] };
  const table = selectRows(whole, [2, 0]);
  expect((await refusal(() => variableOf(table.columns[1], table))).problem).toBe(
    '"x" for s3 (scores.csv, line 5) is "two", which is not a number.',
  );
});

test.each([
  "1|2|0x1f",
  "1|2|Infinity",
  "1|2|<5",
  "1.5|2|3|4|(1.2)|(0.5)|(2)|(3)|(7)",
  "1|2|3|?|?|?|?",
  "2020-01-13|2020-02-03",
  "31 Jan 2024|1 Feb 2024",
  "1y|2y|3y|4y|5y|6y|7y|8y|9y",
])("%s is neither numbers nor groups", async (cells) =>
  expect((await refusal(() => variableOf(...columnOf(cells)))).culprit).toBe("x"),
);

test.each([
  "25|31|-999|44",
  "12|90000|-999|450",
  "1|5|3|99",
  "25|31|9999|44",
  "1|2|1|9",
  "0.5|-1.2|-99",
  "24|31|58|44|70|-1",
  "410|999|655|999|901",
])("%s holds a missing-value code", async (cells) =>
  expect((await refusal(() => numbersOf(...columnOf(cells)))).code).toBe("missing-code"),
);

test.each(["12|90000|999|450", "85|99|120|104", "18|45|80|99", "-1|1|-1|1", "0|3|-1|2|5|7", "-120|-99|40", "0|2|5|9"])(
  "%s is data",
  (cells) => expect([...numbersOf(...columnOf(cells))]).toEqual(cells.split("|").map(Number)),
);

test("a code can be declared missing, in all columns or one, or declared to be data", async () => {
  const values = async (options: object) => {
    const table = await read("x,y\n1,-999.0\n2,3\n-999,4\n", options);
    return table.columns.map((column) => [...numbersOf(column, table)]);
  };
  expect(await values({ missing: ["-999"] })).toEqual([
    [1, 2, Number.NaN],
    [Number.NaN, 3, 4],
  ]);
  expect(await values({ missing: ["X=-999"], notMissing: [-999] })).toEqual([
    [1, 2, Number.NaN],
    [-999, 3, 4],
  ]);
});

test("a code is no group, though a site can be number 999", async () => {
  expect((await refusal(() => variableOf(...columnOf("F|M|F|999")))).code).toBe("missing-code");
  expect((await refusal(() => categoryOf(...columnOf("1|2|-999")))).code).toBe("missing-code");
  expect(categoryOf(...columnOf("1|2|999")).levels).toEqual(["1", "2", "999"]);
});

test("levels ignore case, spaces and the order of the rows", () => {
  expect(variableOf(...columnOf("m|F||f|M"))).toEqual({
    kind: "category",
    levels: ["F", "M"],
    codes: Int32Array.of(1, 0, -1, 0, 1),
  });
  expect(categoryOf(columnOf("10|1.0|2|1")[0])).toMatchObject({
    levels: ["1", "2", "10"],
    codes: Int32Array.of(2, 0, 1, 0),
  });
  expect(categoryOf(columnOf("12345678901234567891|12345678901234567892")[0]).levels).toHaveLength(2);
});

test("natural order is one total order, with sub-2 before sub-10", () => {
  expect(["sub-10", "Sub-3", "sub-2", "sub-02"].sort(compareNaturally)).toEqual(["sub-02", "sub-2", "Sub-3", "sub-10"]);
  const names = fc.array(fc.string({ unit: fc.constantFrom(..."001a9A-_"), maxLength: 5 }), { maxLength: 12 });
  const property = fc.property(names, (some) => {
    const sorted = some.toSorted(compareNaturally);
    expect(sorted.every((a, i) => sorted.slice(i).every((b) => a === b || compareNaturally(a, b) < 0))).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test("written text stays text, and numbers stay numbers", () => {
  const rows = [
    ["=SUM(A1)", -1.5, "-2"],
    ["a\tb\nc", Number.NaN, '"@x'],
    [" +cmd", null, true],
  ];
  expect(tsvText(["@a", "b", "c"], rows)).toBe(
    `'@a\tb\tc\n'=SUM(A1)\t-1.5\t-2\na b c\tn/a\t"""@x"\n' +cmd\tn/a\ttrue\n`,
  );
});

test("every number has the value that the language gives it", () => {
  const property = fc.property(fc.stringMatching(/^-?\d{1,9}(\.\d{0,12})?(e-?\d)?$/), (text) => {
    expect(numberIn(text)).toBe(Number(text));
  });
  fc.assert(property, { seed: 7, numRuns: 5000 });
  expect(["", "-", ".", "-.", "1.2.3", "1-2", "1e999"].map(numberIn).every(Number.isNaN)).toBe(true);
});
