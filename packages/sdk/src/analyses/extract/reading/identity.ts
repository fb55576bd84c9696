// What a BIDS name says about which run a file belongs to.
import { InputError } from "../../../errors.js";
import { baseName } from "../../../formats/names.js";
import type { Source } from "../../../formats/source.js";
import { keyOf } from "../../../formats/tables/cells.js";
import { entitiesOf } from "../../../study/people/entities.js";
import { listOf } from "../../../wording.js";

/** The entities that tell one acquisition from another. Files that differ only in others show the same scan. */
const RUN_KEYS = ["sub", "ses", "task", "acq", "ce", "dir", "run"];

export type Identity = Map<string, string>;

/** Of the folders, only those that are named wholly for a person, a session or a run count. */
export function identityOf(path: string): Identity {
  const folders = path.split("/").filter((part) => /^(?:sub|ses|run)-[^_.]+$/i.test(part));
  const entities = entitiesOf([...folders, baseName(path)].join("/"));
  return new Map(RUN_KEYS.flatMap((key) => (entities.has(key) ? [[key, entities.get(key) as string]] : [])));
}

export const textOfIdentity = (identity: Iterable<[string, string]>): string =>
  Array.from(identity, ([key, value]) => `${key}-${value}`).join("_");

/** The same for run-1 and run-01. */
export const keyOfIdentity = (identity: Identity): string =>
  textOfIdentity(Array.from(identity, ([key, value]) => [key, keyOf(value)]));

/** The files with this BIDS suffix, or all of them if none has it. */
export function withSuffix(files: readonly Source[], suffixes: readonly string[]): Source[] {
  const named = files.filter(({ name }) => suffixes.includes(entitiesOf(name).get("suffix")?.toLowerCase() ?? ""));
  return named.length ? named : [...files];
}

/**
 * Finds a run's table as BIDS does: every entity in the table's name must be the run's, and the most specific name
 * wins. A table whose name has no entity serves only where there is one run.
 */
export function tableFinder(tables: readonly Source[], flag: string, isOnlyRun: boolean) {
  const named = tables.map((source) => ({
    source,
    pairs: Array.from(identityOf(source.name), ([key, value]) => [key, keyOf(value)]),
  }));
  return (identity: Identity, bold: string): Source | undefined => {
    const own = new Map(Array.from(identity, ([key, value]) => [key, keyOf(value)]));
    const isAlone = isOnlyRun && tables.length === 1;
    const fitting = named.filter(({ pairs }) =>
      isAlone
        ? pairs.every(([key, value]) => (own.get(key) ?? value) === value)
        : pairs.length && pairs.every(([key, value]) => own.get(key) === value),
    );
    const most = Math.max(...fitting.map(({ pairs }) => pairs.length));
    const best = fitting.filter(({ pairs }) => pairs.length === most).map(({ source }) => source);
    if (best.length < 2) return best[0];
    throw new InputError("ambiguous-run", {
      culprit: bold,
      problem: `${listOf(
        best.map(({ name }) => name),
        3,
      )} all fit ${bold}.`,
      fix: `Narrow ${flag} so that each run has one.`,
    });
  };
}
