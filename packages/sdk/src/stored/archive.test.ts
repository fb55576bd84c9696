import { expect, test } from "vitest";
import { zipMembers } from "../formats/arrays/zip.js";
import { collect, readUnpacked } from "../formats/bytes.js";
import { textArtefact } from "../formats/source.js";
import { zipChunks } from "./archive.js";

const zipped = (artefacts) => collect("zip", zipChunks(artefacts, {}), 1e6);

test("a zip holds its files in order, each with its size and checksum", async () => {
  const texts = { "a.tsv": "1\t2\n".repeat(5000), "empty.md": "", "b.png": "stored", "f/é.svg": "é", c: "c", d: "d" };
  const zip = await zipped(Object.entries(texts).map(([name, text]) => textArtefact(name, () => text)));
  expect(zip.length).toBeLessThan(2000);
  const read = [...zipMembers("zip", zip)].map(async ([name, member]) => [
    name,
    String(Buffer.from(await readUnpacked(member))),
  ]);
  expect(await Promise.all(read)).toEqual(Object.entries(texts));
});

test("the first file that cannot be made ends the zip, and few later ones are begun", async () => {
  const begun: number[] = [];
  const failing = Array.from({ length: 20 }, (_, at) => ({
    name: `${at}.tsv`,
    bytes: () => Promise.reject(new Error(`file ${begun.push(at)}`)),
  }));
  await expect(zipped(failing)).rejects.toThrow("file 1");
  expect(begun).toEqual([0, 1, 2, 3]);
});
