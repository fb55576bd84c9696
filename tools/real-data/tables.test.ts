import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findColumn, numbersOf, variableOf } from "../../packages/sdk/src/formats/tables/columns.js";
import { readMatrix } from "../../packages/sdk/src/formats/tables/read-matrix.js";
import { readTable } from "../../packages/sdk/src/formats/tables/read-table.js";
import { fileSource, findSources } from "../../packages/sdk/src/node/sources.js";
import { pairFiles } from "../../packages/sdk/src/study/people/pairing.js";
import { readFeatureTables, readPeople } from "../../packages/sdk/src/study/people/people.js";
import { data } from "./harness.js";

const listed = JSON.parse(readFileSync(data("formats", "expected.json"), "utf8"));
const expected = Object.entries(listed.files ?? listed)
  .filter(([path]) => path.startsWith("tables/"))
  .flatMap(([path, file]) =>
    file.sheets ? Object.entries(file.sheets).map(([sheet, facts]) => [path, sheet, facts]) : [[path, "", file]],
  );

test.each(expected)("%s %s has the expected cells", async (path, sheet, facts) => {
  const table = await readTable(await fileSource(data("formats", path)), { sheet });
  expect(table.rowCount).toBe(facts.rows);
  expect(table.columns.map(({ name }) => name)).toEqual(facts.columns);
  const firstRow = table.columns.map(({ cells: [cell] }) => (Number.isNaN(Number(cell)) ? cell : Number(cell)));
  expect(firstRow).toEqual(facts.first_row);
  for (const [name, { missing, sum }] of Object.entries(facts.numeric)) {
    const present = numbersOf(findColumn(table, name), table).filter((value) => !Number.isNaN(value));
    expect(table.rowCount - present.length).toBe(missing);
    expect(present.reduce((a, b) => a + b)).toBeCloseTo(sum, 8);
  }
  for (const [name, labels] of Object.entries(facts.value_labels ?? {})) {
    expect([...findColumn(table, name).labels.values()]).toEqual(Object.values(labels));
  }
});

test("every table with a header keeps all its rows, and only a mix of numbers and words is refused", async () => {
  const sources = await findSources([data("**", "*.{csv,tsv}"), data("wager2008-emotion-regulation", "*.txt")]);
  const tables = sources.filter(({ name }) => !name.endsWith("_IT.csv"));
  expect(tables.length).toBeGreaterThan(30);
  const refused = [];
  for (const source of tables) {
    const table = await readTable(source);
    expect(table.rowCount, source.name).toBe(readFileSync(source.name, "utf8").trim().split("\n").length - 1);
    for (const column of table.columns) {
      try {
        variableOf(column, table);
      } catch {
        refused.push(column.name);
      }
    }
  }
  expect(refused).toEqual(["Scanlog: Slice Gap"]);
});

test("a matrix without labels is read whole", async () => {
  const { rows, columns, values } = await readMatrix(await fileSource(data("kriegeskorte92", "human_IT.csv")));
  expect([rows, columns, values[0], values[1]]).toEqual([92, 92, 0, 0.9356239885]);
});

test("the lesion maps meet both stroke tables by id", async () => {
  const people = await readPeople(await findSources([data("soop-stroke", "*.tsv")]), {});
  const { ids, maps } = await pairFiles(people, await findSources([data("soop-stroke", "lesions")]), {});
  expect(ids).toHaveLength(441);
  expect(maps.map(([{ name }]) => name)).toEqual(
    ids.map((id) => data("soop-stroke", "lesions", `bwsr${id}_lesion.nii.gz`)),
  );
});

test.each([["*.img"], ["*.hdr"], ["con_*"], []])(
  "the reappraisal maps meet their column of files (%s)",
  async (...glob) => {
    const folder = "wager2008-emotion-regulation";
    const tables = [await fileSource(data(folder, "participants.tsv"))];
    const files = await findSources(glob.map((pattern) => data(folder, pattern)));
    const { ids, maps } = await pairFiles(await readPeople(tables, {}), files, {}, tables);
    expect(maps.map((group) => group.map(({ name }) => `sub-${name.slice(-6, -4)}`).join())).toEqual(ids);
    expect(ids).toHaveLength(30);
  },
);

test("FreeSurfer's tables of both hemispheres join, with their whole-brain columns once", async () => {
  const { table } = await readFeatureTables(await findSources([data("aomic-piop2", "*thickness*.tsv")]), {});
  expect([table.rowCount, table.columns.length]).toEqual([226, 1 + 2 * 75 + 2]);
});
