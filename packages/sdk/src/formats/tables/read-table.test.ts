import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sourceOf } from "../source.js";
import { findColumn, numbersOf } from "./columns.js";
import { readTable } from "./read-table.js";
import { cellsOf, read, refusal } from "./testing/tables.js";
import { workbook } from "./testing/workbook.js";

type Rows = string[][];

const clean: Rows = [
  ["participant_id", "age", "sex", "score", "volume"],
  ["sub-01", "25", "F", "1.25", "12345.5"],
  ["sub-02", "31", "M", "-0.5", "1500"],
  ["sub-03", "n/a", "F", "2.125", "999"],
  ["sub-04", "52", "M", "0.75", "20111"],
  ["sub-05", "47", "F", "3", "n/a"],
];
const expected = Object.fromEntries(
  clean[0].map((name, i) => [name, clean.slice(1).map((row) => (row[i] === "n/a" ? null : row[i]))]),
);

const eachCell = (change: (cell: string) => string) => (rows: Rows) => rows.map((row) => row.map(change));
const grouped = (mark: string, decimal: string) =>
  eachCell((cell) =>
    /^-?\d/.test(cell) ? cell.replace(".", decimal).replace(/^(\d+)(\d{3})(?!\d)/, `$1${mark}$2`) : cell,
  );

const spellings: Record<string, (rows: Rows) => Rows> = {
  "decimal commas": grouped("", ","),
  "thousands commas": grouped(",", "."),
  "thousands points": grouped(".", ","),
  "thousands spaces": grouped("\u00a0", ","),
  "a true minus sign": eachCell((cell) => cell.replace(/^-/, "−")),
};
const layouts: Record<string, (rows: Rows) => Rows> = {
  "NA for missing": eachCell((cell) => cell.replace("n/a", "NA")),
  "blanks for missing": eachCell((cell) => cell.replace("n/a", "")),
  "stray spaces": eachCell((cell) => cell && ` ${cell} `),
  "a totals row": (rows) => [...rows, ["Total", "155", "", "7", "34955"]],
  "a note below": (rows) => [...rows, [], ["Ages are in years"]],
  "a row of units": ([header, ...body]) => [header, ["", "years", "", "points", "mm3"], ...body],
  "empty rows": (rows) => [...rows.slice(0, 3), [], ["", "", "", "", ""], ...rows.slice(3), []],
  "group names above": (rows) => [["Person", "", "", "Measures", ""], ...rows],
  "a title": (rows) => [["Memory study, wave 2"], [], ...rows],
  "export details": (rows) => [["Exported", "2024-03-01"], ["Rows", "5"], ...rows],
  "empty margins": (rows) => [[], ...rows.map((row) => ["", ...row, ""])],
};

const delimited = (separator: string) => (rows: Rows) =>
  rows.map((row) => `${row.map((cell) => (cell.includes(separator) ? `"${cell}"` : cell)).join(separator)}\n`).join("");
const savers = {
  CSV: delimited(","),
  semicolons: delimited(";"),
  TSV: delimited("\t"),
  XLSX: (rows: Rows) =>
    workbook({ Data: rows.map((row) => row.map((cell) => (/^-?\d+$/.test(cell) ? Number(cell) : cell))) }),
};

describe.each(Object.entries(savers))("a table saved as %s gives the clean cells", (_, save) => {
  test.each(Object.entries({ ...spellings, ...layouts }))("with %s", async (_, change) => {
    expect(cellsOf(await read(save(change(clean))))).toEqual(expected);
  });

  test("with any mix of these", async () => {
    const mixes = fc.tuple(fc.constantFrom(...Object.values(spellings)), fc.subarray(Object.keys(layouts)));
    const property = fc.asyncProperty(mixes, async ([spell, names]) => {
      const rows = names.reduce((rows, name) => layouts[name](rows), spell(clean));
      expect(cellsOf(await read(save(rows)))).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

const csv = savers.CSV(clean);
const utf16 = Buffer.from(`\ufeff${savers.TSV(clean)}`, "utf16le");

test.each<[string, string | Uint8Array]>([
  ["a byte-order mark", `\ufeff${csv}`],
  ["UTF-16", utf16],
  ["big-endian UTF-16", Buffer.from(utf16).swap16()],
  ["Windows line ends", csv.replaceAll("\n", "\r\n")],
  ["old Mac line ends", csv.replaceAll("\n", "\r")],
  ["no last line end", csv.trim()],
  ["Excel's sep= line", `sep=;\n${savers.semicolons(clean)}`],
  ["bars", delimited("|")(clean)],
  ["aligned spaces", clean.map((row) => row.map((cell) => cell.padStart(16)).join("")).join("\n")],
  ["spaces and decimal commas", delimited(" ")(spellings["decimal commas"](clean))],
  ["quotes after spaces", clean.map((row) => row.map((cell) => `"${cell}"`).join(", ")).join("\n")],
  ["comments", `# Exported, at last, today\n# Source: lab\n${csv}`],
  ["NumPy's commented header", `# ${delimited(" ")(clean)}`],
  ["a repeated header", savers.CSV([...clean.slice(0, 3), clean[0], ...clean.slice(3)])],
  ["closing tabs stripped", savers.TSV(clean).replace(/\tn\/a\n$/, "\n")],
  ["gzip", gzipSync(csv)],
])("text with %s gives the clean cells", async (_, content) => {
  expect(cellsOf(await read(content))).toEqual(expected);
});

test.each<[string, string, object]>([
  ["one column with decimal commas", "score\n1,5\n2,25\n3\n", { score: ["1.5", "2.25", "3"] }],
  ["one column named in two words", "ToM score\n1\n2\n", { "ToM score": ["1", "2"] }],
  ["R's row names", '"age"\n"s1" 20\n"s2" 30\n', { "column 1": ["s1", "s2"], age: ["20", "30"] }],
  [
    "pandas' numbered columns",
    ",0,1\ns1,.5,.6\ns2,.7,.8\n",
    { "column 1": ["s1", "s2"], 0: [".5", ".7"], 1: [".6", ".8"] },
  ],
  ["ids of 20 digits", "id,x\n12345678901234567891,1\n007,2\n", { id: ["12345678901234567891", "007"], x: ["1", "2"] }],
  ["only words", "Groups\n\nid,site\na,Leeds\nb,York\n", { id: ["a", "b"], site: ["Leeds", "York"] }],
  [
    "a stray word in the first row",
    "id,x\ns1,absent\ns2,2\ns3,3\n",
    { id: ["s1", "s2", "s3"], x: ["absent", "2", "3"] },
  ],
  ["a last person called Max", "id,x\nAnn,1\nMax,2\n", { id: ["Ann", "Max"], x: ["1", "2"] }],
  ["a last person with no values", "id,x\ns1,1\ns2,2\ns3,\n", { id: ["s1", "s2", "s3"], x: ["1", "2", null] }],
  ["a quotation mark among tabs", 'id\tnote\ns1\t"big\ns2\tok\n', { id: ["s1", "s2"], note: ['"big', "ok"] }],
  ["semicolons in notes", "id,note\ns1,a;b\ns2,c;d\n", { id: ["s1", "s2"], note: ["a;b", "c;d"] }],
  ["percentages", "id;x\ns1;45,5 %\ns2;50%\n", { id: ["s1", "s2"], x: ["45.5", "50"] }],
  ["three decimals after semicolons", "id;x\ns1;2,216\ns2;2,408\n", { id: ["s1", "s2"], x: ["2.216", "2.408"] }],
])("%s", async (_, text, cells) => {
  expect(cellsOf(await read(text))).toEqual(cells);
});

test("1,234 stops only a run that uses it, and --decimal settles it", async () => {
  const text = "id\tage\tx\ns1\t20\t1,234\ns2\t30\t999\n";
  const table = await read(text);
  expect([...numbersOf(findColumn(table, "age"), table)]).toEqual([20, 30]);
  expect((await refusal(() => numbersOf(findColumn(table, "x"), table))).message).toMatch(/line 2.*"1,234".*--decimal/);
  expect(cellsOf(await read(text, { decimal: "comma" })).x).toEqual(["1.234", "999"]);
  expect(cellsOf(await read(text, { decimal: "point" })).x).toEqual(["1234", "999"]);
});

test("a sheet's true numbers are never read as thousands", async () => {
  const bytes = workbook({
    Data: [
      ["id", "x"],
      ["s1", 1.234],
      ["s2", "2,5"],
    ],
  });
  expect(cellsOf(await read(bytes, { decimal: "comma" })).x).toEqual(["1.234", "2.5"]);
});

test.each<[string, string | Uint8Array, RegExp]>([
  ["an empty file", "", /is empty/],
  ["a lone header", "id,x\n", /no rows/],
  ["no header", "s1,20,1.5\ns2,30,2.5\n", /no header/],
  ["a bare decimal comma", "id,x\ns1,1,5\ns2,2,5\n", /Line 2.*3 cells.*decimal comma/],
  ["a lost cell", "id,x,y\ns1,1,2\ns2,2\ns3,3,4\n", /Line 3.*2 cells/],
  ["a cut-off end", "id\tx\ty\ns1\t1\t2\ns2\t2\t3\ns3\t3", /Line 4/],
  ["an open quotation mark", 'id,x\ns1,1\ns2,"2\ns3,3\n', /Line 3.*quotation/],
  ["an old workbook", Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0, 0), /Excel 97/],
  ["a binary file", new Uint8Array(400), /not a table/],
])("%s is refused with its cause", async (_, content, message) => {
  expect((await refusal(() => read(content))).message).toMatch(message);
});

describe("sheets", () => {
  const people = [
    ["id", "age"],
    ["s1", 20],
  ];
  const scores = [
    ["id", "score"],
    ["s1", 5],
  ];
  const bytes = workbook({ Notes: [["Read me first"]], People: people, Scores: scores, Empty: [] });

  test("are chosen by name, by number or by the columns needed", async () => {
    for (const options of [{ sheet: "scores" }, { sheet: "3" }, { needed: ["Score"] }]) {
      expect(cellsOf(await read(bytes, options))).toEqual({ id: ["s1"], score: ["5"] });
    }
  });

  test("are never guessed", async () => {
    expect((await refusal(() => read(bytes, { needed: ["id"] }))).fix).toMatch(/"People" and "Scores"/);
    expect((await refusal(() => read(bytes, { sheet: "Other" }))).code).toBe("which-sheet");
  });
});

test("tables past the limits are refused before they are read", async () => {
  expect((await refusal(() => readTable({ ...sourceOf("big.csv", csv), size: 5e8 }))).code).toBe("table-too-large");
  const stray = Object.assign([["id"]], { 1000000: Object.assign([], { 16000: "x" }) });
  expect((await refusal(() => read(workbook({ Data: stray })))).code).toBe("table-too-large");
});
