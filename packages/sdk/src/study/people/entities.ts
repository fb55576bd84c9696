import { InputError } from "../../errors.js";
import { baseName } from "../../formats/names.js";
import type { Source } from "../../formats/source.js";
import { keyOf } from "../../formats/tables/cells.js";
import { badOption } from "../../registry/options.js";
import { listOf } from "../../wording.js";
import { compareIds } from "./ids.js";

const longNames = new Map([
  ["subject", "sub"],
  ["session", "ses"],
  ["acquisition", "acq"],
  ["hemisphere", "hemi"],
]);

/** The key-value pairs in a BIDS path, with its suffix and extension. The file's name overrides its folders. */
export function entitiesOf(path: string): Map<string, string> {
  const pairs = path.matchAll(/(?<=^|[/_])([a-z]+)-([^_/.]+)/gi);
  const entities = new Map(Array.from(pairs, ([, key, value]) => [key.toLowerCase(), value]));
  const ending = /(?:^|_)([a-z\d]+)\.([^_]+)$/i.exec(baseName(path));
  return ending ? entities.set("suffix", ending[1]).set("extension", ending[2]) : entities;
}

/** Keeps the files that have every entity. A key given twice allows either value. */
export function filterByEntities(files: readonly Source[], entities: readonly string[] = []): Source[] {
  const wanted = new Map<string, string[]>();
  for (const entity of entities) {
    const [, name, value] = /^([a-z]+)\s*[=-]\s*\.?(.+)$/i.exec(entity) ?? [];
    if (!name) throw badOption("entities", entity, "pairs such as task=faces,stat=effect");
    const key = longNames.get(name.toLowerCase()) ?? name.toLowerCase();
    wanted.set(key, [...(wanted.get(key) ?? []), value]);
  }
  if (!wanted.size || !files.length) return [...files];
  let kept = files.map((file) => ({ file, has: entitiesOf(file.name) }));
  for (const [key, values] of wanted) {
    const allowed = new Set(values.map(keyOf));
    const next = kept.filter(({ has }) => allowed.has(keyOf(has.get(key) ?? "")));
    if (!next.length) {
      const found = [...new Set(kept.flatMap(({ has }) => has.get(key) ?? []))].sort(compareIds);
      const keys = [...new Set(kept.flatMap(({ has }) => [...has.keys()]))];
      throw new InputError("no-files", {
        culprit: "--entities",
        problem: `No map${kept.length < files.length ? " with the other entities" : ""} has ${key}=${values.join(" or ")}.`,
        fix: found.length
          ? `Choose ${key} from ${listOf(found, 20)}.`
          : `The files' entities are ${listOf(keys, 20) || "none"}.`,
      });
    }
    kept = next;
  }
  return kept.map(({ file }) => file);
}
