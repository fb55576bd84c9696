import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { readBytes } from "../formats/bytes.js";
import { refusal } from "../formats/tables/testing/tables.js";
import { fileSource, findSources } from "./sources.js";

const root = mkdtempSync(join(tmpdir(), "sources (copy) "));
afterAll(() => rmSync(root, { recursive: true }));

const files = {
  "maps/sub-10.nii": "",
  "maps/sub-2.nii": "",
  "maps/._sub-2.nii": "",
  "maps/sub-2.json": "",
  "maps/deep/sub-3.nii": "",
  "odd[1],x.nii": "",
  "odd1,x.nii": "",
  "lists/maps.txt": "\ufeff# maps\r\n../maps/sub-10.nii\r\n\r\n..\\maps\\sub-2.nii\r\n",
  "lists/stale.txt": "../maps/sub-10.nii\n../maps/gone.nii\n",
  "matrix.txt": "0 0.5\n0.5 0\n",
};
for (const [path, content] of Object.entries(files)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}
symlinkSync("nowhere", join(root, "annexed.nii"));

const maps = { holds: "maps", many: true, description: "" } as const;
const find = async (pattern: string) =>
  (await findSources([pattern.replaceAll("@", `${root}/`)], maps))
    .map(({ name }) => name.slice(root.length + 1))
    .join(" ");

test.each([
  ["@maps/*.nii", "maps/sub-2.nii maps/sub-10.nii"],
  ["@maps/sub-{10,2}.nii", "maps/sub-2.nii maps/sub-10.nii"],
  ["@maps", "maps/deep/sub-3.nii maps/sub-2.nii maps/sub-10.nii"],
  ["@maps/sub-10.nii,@maps/deep/*", "maps/sub-10.nii maps/deep/sub-3.nii"],
  ["@odd[1],x.nii", "odd[1],x.nii"],
  ["@lists/maps.txt", "maps/sub-10.nii maps/sub-2.nii"],
  ["@matrix.txt", "matrix.txt"],
])("%s finds %s", async (pattern, names) => expect(await find(pattern)).toBe(names));

test.each([
  ["@maps/gone.nii", /gone.nii does not exist/],
  ["@maps/*.mgz", /No file matches/],
  ["@lists/stale.txt", /gone.nii, which .*stale.txt lists/],
  ["@annexed.nii", /link to a file that is not there/],
])("%s is refused", async (pattern, message) => expect((await refusal(() => find(pattern))).problem).toMatch(message));

test("~ is the home folder", async () => {
  vi.stubEnv("HOME", root);
  expect(await find("~/maps/deep/*.nii")).toBe("maps/deep/sub-3.nii");
  vi.unstubAllEnvs();
});

test("a file streams whole, again and again, and finds its siblings", async () => {
  const bytes = Buffer.alloc(5_000_001, "abcdefg");
  writeFileSync(join(root, "big.bin"), bytes);
  const source = await fileSource(join(root, "big.bin"));
  for (const _ of [1, 2]) expect(bytes.equals(await readBytes(source))).toBe(true);
  expect((await source.sibling?.("matrix.txt"))?.size).toBe(12);
  expect(await source.sibling?.("gone.txt")).toBeUndefined();
  rmSync(join(root, "big.bin"));
  expect((await refusal(() => readBytes(source))).code).toBe("unreadable-file");
});
