import { describe, expect, test } from "vitest";
import { sourceOf } from "../../formats/source.js";
import { cellsOf, refusal } from "../../formats/tables/testing/tables.js";
import { readFeatureTables, readPeople } from "./people.js";

const sources = (texts: string[]) => texts.map((text, i) => sourceOf(`t${i + 1}.csv`, text));
const people = (texts: string | string[], settings = {}) => readPeople(sources([texts].flat()), settings);

describe("the id column", () => {
  test.each([
    ["age,Participant ID\n20,a\n30,b\n", "Participant ID"],
    ["id,subject\n1,101\n2,102\n", "subject"],
    ["Measure:volume,Left-Putamen\n101,5.5\n102,6.5\n", "Measure:volume"],
    ["lh.aparc.a2009s.thickness,x\nbert,2.5\nernie,2.6\n", "lh.aparc.a2009s.thickness"],
    ["Proband,x\nK01,1\nK02,2\n", "Proband"],
    [",x,who\n0,1,sub-01\n1,2,sub-02\n", "who"],
    ["age,x\n20,1\n30,2\n", undefined],
  ])("of %j is %s", async (text, name) => expect((await people(text)).idColumn).toBe(name));

  test("is asked for when two could be it, and checked when given", async () => {
    expect((await refusal(() => people("subject,participant\n1,7\n2,8\n"))).code).toBe("which-id");
    expect((await refusal(() => people("code,x\n1,7\n2,8\n", { id: "cod" }))).fix).toMatch(/"code"/);
    expect((await readFeatureTables(sources(["subject,x\n1,7\n"]), { id: "code" })).idColumn).toBe("subject");
  });

  test("is spared by --missing", async () => {
    expect((await refusal(() => people("id,age\n1,0\n", { missing: ["agee=0"] }))).code).toBe("unknown-column");
    expect(cellsOf((await people("id,x\n99,99\n2,8\n", { missing: ["99"] })).table)).toEqual({
      id: ["99", "2"],
      x: [null, "8"],
    });
  });

  test.each(["sub-01,1\nsub-01,2", "sub-01,1\nSUB-01,2", "sub-007,1\n7,2"])("may not repeat: %j", async (rows) => {
    expect((await refusal(() => people(`id,x\n${rows}\n`))).code).toBe("duplicate-id");
  });
});

describe("several tables", () => {
  test("are joined by id, whatever their order and spelling", async () => {
    const { table, warnings } = await people(["id,age\nsub-01,20\nsub-02,30\n", "Subject,x,Age\n3,7,40\n1,5,20.0\n"]);
    expect(cellsOf(table)).toEqual({ id: ["sub-01", "sub-02", "3"], age: ["20", "30", "40"], x: ["5", null, "7"] });
    expect(warnings).toMatchObject([{ code: "id-spelling" }]);
  });

  test("may not disagree, or share no one", async () => {
    const conflict = await refusal(() => people(["id,age\na,20\n", "id,age\na,21\n"]));
    expect(conflict.problem).toBe('"age" for a (t1.csv, line 2) is "20", but "age" for a (t2.csv, line 2) is "21".');
    expect((await refusal(() => people(["id,x\nS1,1\nS2,2\n", "id,y\nP1,1\nP2,2\n"]))).code).toBe("no-shared-ids");
  });

  test("can include one with a row for each session", async () => {
    const texts = ["id,age\na,20\nb,30\n", "id,visit,x\na,1,5\na,2,6\nb,2,7\n"];
    expect((await refusal(() => people(texts))).code).toBe("duplicate-id");
    const { table, included } = await people(texts, { where: "visit = 2" });
    expect([cellsOf(table).age, included]).toEqual([
      ["20", "20", "30"],
      [false, true, true],
    ]);
  });
});

describe("--where", () => {
  const text =
    "id,age,sex,ToM score (raw),home town\nsub-01,17,F,1,St Ives\nsub-02,18,f,2,York\nsub-03,40,M,,York\nsub-04,,F,-4,Hull\n";

  test.each([
    ["age >= 18 and sex = F", "2"],
    ["age<18 || sex=='M'", "13"],
    ["sex = M or sex = F and age > 17", "23"],
    ["(sex = M or sex = F) and age > 18", "3"],
    ["not age > 17", "1"],
    ["age != 17.0", "23"],
    ["age is missing", "4"],
    ['"ToM score (raw)" < -1', "4"],
    ["Home Town in (st ives, Hull)", "14"],
    ["id not in (2, sub-03)", "14"],
  ])("%s", async (where, kept) => {
    const { included } = await people(text, { where });
    expect(included.flatMap((isIn, row) => (isIn ? [row + 1] : [])).join("")).toBe(kept);
  });

  test.each([
    ["sex != female", /No one has "female"/],
    ["agee > 3", /Did you mean "age"/],
    ["age > 90", /No row/],
    ["age > old", /a number/],
    ["age >= 18 and", /at its end/],
    ["sex > 1", /not a number/],
    ["process.exit(1)", /no column/],
    [`${"(".repeat(5000)}age > 1`, /nested/],
  ])("refuses rule %#", async (where, message) => {
    expect((await refusal(() => people(text, { where }))).message).toMatch(message);
  });
});
