import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { encodeNifti } from "../../formats/nifti/write.js";
import { GRID, idOf, range, valuesOn } from "../../study/testing/files.js";

export const PEOPLE = 24;

const jitter = (seed: number) => ((Math.sin(seed * 12.9898) * 43758.5453) % 1) * 0.9;
const scoreOf = (person: number) => 2 * jitter(person + 0.5);

/** An empty folder that is the working directory until the test ends. */
export function enterScratch(): string {
  const [before, folder] = [process.cwd(), realpathSync(mkdtempSync(join(tmpdir(), "truer-test-")))];
  process.chdir(folder);
  onTestFinished(() => {
    process.chdir(before);
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

/** maps/sub-NN.nii and people.tsv. The score raises a blob at (−4, −4, 0) mm and lowers a smaller one at (6, 6, 4). */
export function writeStudy(folder = ".", scoreName = "anxiety") {
  mkdirSync(join(folder, "maps"), { recursive: true });
  for (const person of range(PEOPLE)) {
    const effect = (x, y, z) =>
      3 * Number(Math.hypot(x + 4, y + 4, z) < 4) - 2 * Number(Math.hypot(x - 6, y - 6, z - 4) < 3);
    const values = valuesOn(
      GRID,
      (x, y, z) => 9 + effect(x, y, z) * scoreOf(person) + jitter(person * 7.1 + x * 1.3 + y * 37.7 + z * 991.3),
    );
    writeFileSync(join(folder, `maps/${idOf(person)}.nii`), encodeNifti(GRID, values));
  }
  const rows = range(PEOPLE).map((person) => [
    idOf(person),
    scoreOf(person).toFixed(3),
    20 + ((person * 7) % 11),
    1,
    `maps/${idOf(person)}.nii`,
  ]);
  const header = ["participant_id", scoreName, "age", "constant", "file"];
  writeFileSync(join(folder, "people.tsv"), [header, ...rows].map((row) => `${row.join("\t")}\n`).join(""));
  return { maps: "maps", table: "people.tsv", score: scoreName, permutations: 40, repeats: 2 };
}

/** Every file under a folder, hidden ones included, with its content. */
export const contentsOf = (folder: string): Record<string, string> =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(folder, path), readFileSync(path, "latin1")]),
  );
