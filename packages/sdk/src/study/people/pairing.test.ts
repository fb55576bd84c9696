import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sourceOf } from "../../formats/source.js";
import { cellsOf, refusal } from "../../formats/tables/testing/tables.js";
import { pairFiles, pairStack } from "./pairing.js";
import { readPeople } from "./people.js";

const tableOf = (ids: string) =>
  `id,x\n${ids
    .split(" ")
    .map((id, row) => `${id},${row}\n`)
    .join("")}`;

async function pair(table: string, paths: string, settings = {}) {
  const people = await readPeople([sourceOf("t.csv", table.includes("\n") ? table : tableOf(table))], settings);
  const pairing = await pairFiles(
    people,
    paths.split(" ").map((path) => sourceOf(path, "")),
    settings,
  );
  const owners = Object.fromEntries(
    pairing.ids.map((id, i) => [id, pairing.maps[i].map(({ name }) => name).join("+")]),
  );
  return { ...pairing, owners, codes: pairing.warnings.map(({ code }) => code) };
}

describe("ids in paths", () => {
  test.each([
    ["sub-573 sub-57", "l/bwsrsub-573_lesion.nii.gz l/bwsrsub-57_lesion.nii.gz", false],
    ["sub-1 sub-10 sub-100", "sub-1_run-10.nii sub-10_run-1.nii sub-100_run-1.nii", false],
    ["sub-01 sub-02", "d/sub-01/con_0001.nii d/sub-02/con_0001.nii", false],
    ["sub-01 sub-01a", "sub-01.nii sub-01a.nii", false],
    ["sub-pixar1 sub-pixar10", "sub-pixar1_x.csv sub-pixar10_x.csv", false],
    ["1 2 3", "study2/1/con_0003.nii study2/2/con_0003.nii study2/3/con_0003.nii", false],
    ["1 2 3", "T1_1_2mm.nii T1_2_2mm.nii T1_3_2mm.nii", false],
    ["12345678901234567891 12345678901234567892", "m12345678901234567891.nii m12345678901234567892.nii", false],
    ["pat01 ctl01", "swpat01.nii swctl01.nii", false],
    ["S01 S02", "wS01_z.nii wS02_z.nii", false],
    ["bert ernie", "fs/bert/surf/lh.thickness fs/ernie/surf/lh.thickness", false],
    ["con_0001 con_0002", "con_0001.nii con_0002.nii", false],
    ["101 102", "con_101.nii con_102.nii", false],
    ["HC1 HC2", "con_HC1.nii con_HC2.nii", false],
    ["A_1 A_1_2", "A_1.nii A_1_2.nii", false],
    ["7 8", "sub-007.nii sub-008.nii", true],
    ["007 008", "sub-007.nii sub-008.nii", true],
    ["sub-007 sub-008", "lesion_7.nii lesion_8.nii", true],
    ["S01 S02", "sub-01.nii sub-02.nii", true],
    ["NDAR_INV1A NDAR_INV2B", "sub-NDARINV1A.nii sub-NDARINV2B.nii", true],
    ["810001 810002", "con_00810001.img con_00810002.img", true],
  ])("%s meet %s", async (ids, paths, isRespelled) => {
    const { owners, codes } = await pair(ids, paths.split(" ").reverse().join(" "));
    expect(owners).toEqual(Object.fromEntries(ids.split(" ").map((id, i) => [id, paths.split(" ")[i]])));
    expect(codes).toEqual(isRespelled ? ["id-spelling"] : []);
  });

  test.each([
    ["1 2 3", "con_0001.nii con_0002.nii con_0003.nii", "unmatched"],
    ["1 2", "cope1.nii cope2.nii", "unmatched"],
    ["1 2", "a_run-1.nii a_run-2.nii", "unmatched"],
    ["1 2", "sub-11_1.nii sub-12_2.nii", "unmatched"],
    ["1 2", "sub-A1.nii sub-A2.nii", "unmatched"],
    ["P01 P02", "C01.nii C02.nii", "unmatched"],
    ["1 2", "ann/map1.nii bob/map1.nii", "unmatched"],
    ["3 4 5 6", "m1.nii m2.nii m3.nii m4.nii", "unmatched"],
    ["1 2", "1_2.nii 2_1.nii", "ambiguous-id"],
    ["7 8", "sub-7.nii sub-007.nii sub-8.nii", "ambiguous-id"],
    ["1 2", "sub-1/sub-3.nii sub-2/sub-2.nii", "ambiguous-id"],
  ])("%s never meet %s", async (ids, paths, code) => {
    expect((await refusal(() => pair(ids, paths))).code).toBe(code);
  });

  test("whoever lacks a map or a row is dropped with the reason, and the rest are sorted", async () => {
    const { ids, table, dropped } = await pair(
      "sub-10 sub-1 sub-2",
      "sub-2_run-1.nii sub-10_run-1.nii sub-99_run-1.nii",
    );
    expect([ids, cellsOf(table).x]).toEqual([
      ["sub-2", "sub-10"],
      ["2", "0"],
    ]);
    expect(dropped).toEqual([
      { id: "sub-1", reason: "no map" },
      { id: "sub-99_run-1.nii", reason: "no row in the table" },
    ]);
  });

  test("a refusal lists both sides", async () => {
    expect((await refusal(() => pair("ann bob", "x.nii y.nii"))).problem).toMatch(/x.nii and y.nii.*ann and bob/);
  });

  test("hemispheres come as a group, and a pair as one file", async () => {
    expect((await pair("s1 s2", "s1.L.gii s1.R.gii s2.hdr s2.img")).owners).toEqual({
      s1: "s1.L.gii+s1.R.gii",
      s2: "s2.img",
    });
  });

  test("no one ever gets another's map", async () => {
    const templates = [
      "sub-#_ses-1_run-2.nii",
      "d3/#/con_0001.nii",
      "s6w#_T1.nii.gz",
      "site2/subj#/cope1.feat/zstat1.nii",
      "#.3mm.nii",
    ];
    const numbers = fc.uniqueArray(fc.integer({ min: 1, max: 25 }), { minLength: 2, size: "medium" });
    const property = fc.asyncProperty(
      numbers,
      numbers,
      fc.constantFrom(...templates),
      fc.nat(4),
      async (rows, maps, template, digits) => {
        const pathOf = (id: number | string) => template.replace("#", String(id).padStart(digits, "0"));
        const pairing = await pair(rows.join(" "), maps.map(pathOf).join(" ")).catch(
          (error) => void expect(error.code).toBe("unmatched"),
        );
        if (maps.every((id) => rows.includes(id))) expect(pairing?.ids).toHaveLength(maps.length);
        for (const [id, path] of Object.entries(pairing?.owners ?? {})) expect(path).toBe(pathOf(id));
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 500 });
  });
});

test("entities choose among BIDS files", async () => {
  const paths = ["01", "02"]
    .flatMap((id) =>
      ["faces_stat-effect", "faces_stat-t", "facesB_stat-effect"].map(
        (rest) => `sub-${id}/sub-${id}_task-${rest}_statmap.nii.gz`,
      ),
    )
    .join(" ");
  const { owners } = await pair("sub-01 sub-02", paths, { entities: ["task=faces", "stat=effect", "suffix=statmap"] });
  expect(owners["sub-02"]).toBe("sub-02/sub-02_task-faces_stat-effect_statmap.nii.gz");
  expect((await refusal(() => pair("sub-01", paths, { entities: ["task=face"] }))).fix).toBe(
    "Choose task from faces and facesB.",
  );
});

describe("a column of files", () => {
  const text = "id,image\nsub-01,con_9.img\nsub-02,con_8.img\n";

  test("is found on its own, for either half of a pair", async () => {
    expect((await pair(text, "d/con_8.hdr d/con_9.hdr")).owners).toEqual({
      "sub-01": "d/con_9.hdr",
      "sub-02": "d/con_8.hdr",
    });
  });

  test("goes by the end of each path, but not by a name that all share", async () => {
    const moved = "x,file\n1,C:\\old\\a\\con.nii\n2,C:\\old\\b\\con.nii\n3,C:\\old\\c\\con.nii\n";
    expect((await pair(moved, "new/b/con.nii new/a/con.nii new/z/con.nii")).owners).toEqual({
      1: "new/a/con.nii",
      2: "new/b/con.nii",
    });
  });

  test("may not name one file twice, or contradict the ids unless it is asked for", async () => {
    expect((await refusal(() => pair("id,f\na,m.nii\nb,m.nii\n", "m.nii n.nii"))).code).toBe("duplicate-map");
    const swapped = ["id,f\nsub-1,sub-2.nii\nsub-2,sub-1.nii\n", "sub-1.nii sub-2.nii"] as const;
    expect((await refusal(() => pair(...swapped))).code).toBe("file-column-contradicts-ids");
    expect((await pair(...swapped, { fileColumn: "f" })).owners["sub-1"]).toBe("sub-2.nii");
  });

  test("needs no --maps", async () => {
    const open = async (present: string[]) => {
      const table = {
        ...sourceOf("t.csv", text),
        sibling: async (path: string) => (present.includes(path) ? sourceOf(path, "") : undefined),
      };
      return pairFiles(await readPeople([table], {}), [], {}, [table]);
    };
    expect((await open(["con_8.img", "con_9.img"])).maps.flat().map(({ name }) => name)).toEqual([
      "con_9.img",
      "con_8.img",
    ]);
    expect((await refusal(() => open(["con_9.img"]))).problem).toMatch(/sub-02.*con_8.img/);
  });
});

describe("--by-order", () => {
  test("follows the file's rows, before sorting and before --where, and says so", async () => {
    const { owners, codes } = await pair("c a b", "x.nii y.nii z.nii", { byOrder: true, where: "x != 1" });
    expect([owners, codes]).toEqual([{ b: "z.nii", c: "x.nii" }, ["subgroup", "by-order"]]);
  });

  test("is never assumed, needs equal counts and cannot overrule ids", async () => {
    expect((await refusal(() => pair("x\n1\n2\n", "1.nii 2.nii"))).code).toBe("no-ids");
    expect((await refusal(() => pair("a b c", "x.nii y.nii", { byOrder: true }))).code).toBe("count-mismatch");
    expect((await refusal(() => pair("sub-2 sub-1", "sub-1.nii sub-2.nii", { byOrder: true }))).code).toBe(
      "order-contradicts-ids",
    );
  });
});

describe("a stack", () => {
  const places = async (names?: string[], list?: string) => {
    const people = await readPeople([sourceOf("t.csv", tableOf("sub-01 sub-02 sub-03"))], {});
    return (
      await pairStack(people, { name: "all.nii", count: 3, names }, {}, list ? sourceOf("ids.txt", list) : undefined)
    ).maps;
  };

  test.each([
    "sub-03\nsub-01\nsub-02\n",
    "subject\r\n3\r\n1\r\n2",
    "003 001 002\n",
    "age,id\n9,3\n9,1\n9,2\n",
    "m/sub-03.nii\nm/sub-01.nii\nm/sub-02.nii",
  ])("takes its ids from %j", async (list) => expect(await places(undefined, list)).toEqual([1, 2, 0]));

  test("takes them from its own names", async () => {
    expect(await places(["sub-02_thickness", "sub-03_thickness", "sub-01_thickness"])).toEqual([2, 0, 1]);
  });

  test.each([
    [undefined, undefined, "no-ids"],
    [["#1", "#2", "#3"], undefined, "unmatched"],
    [["map 1", "map 2", "map 3"], undefined, "unmatched"],
    [undefined, "1\n2\n", "count-mismatch"],
    [undefined, "1\n2\n02\n", "duplicate-id"],
  ])("with names %j and list %j is refused", async (names, list, code) => {
    expect((await refusal(() => places(names, list))).code).toBe(code);
  });
});
