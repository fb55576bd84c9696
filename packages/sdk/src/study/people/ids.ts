import { InputError, type Warning } from "../../errors.js";
import { fold } from "../../formats/tables/cells.js";
import { countOf, listOf } from "../../wording.js";

export { compareNaturally as compareIds } from "../../formats/tables/natural-order.js";

/** Words that only announce an id. */
export const idLabel = "subject|subj|sub|participant";
const leadingLabel = new RegExp(`^(?:${idLabel})(?:[-_ .]+(?=.)|(?=\\d))`);
const leadingInitial = /^(id|pp|[sp])[-_ ]?\d+$/;

/** Runs of letters and runs of digits. */
export const tokenPattern = /\d+|[\p{L}\p{M}]+/gu;
export const tokenKey = (token: string): string => token.replace(/^0+(?=\d)/, "");
/** Punctuation counts only between numbers: A_1 is A1, but 1_11 is not 11_1. */
export const extendKey = (key: string, next: string): string =>
  /\d$/.test(key) && next[0] <= "9" ? `${key}-${next}` : key + next;

/** Spreadsheets and pandas turn 7 into 7.0. */
export const cleanId = (cell: string): string => cell.replace(/^(\d+)\.0+$/, "$1");

export interface IdKeys {
  /** What two spellings of one id share: sub-007, 007 and 7 all give "7". */
  keys: string[];
  /** A letter such as S or P that leads every id. It is left out of the keys, but S01 is never P01. */
  initial?: string;
}

export function keysOf(ids: readonly string[]): IdKeys {
  const cores = ids.map((id) => cleanId(fold(id)).replace(leadingLabel, ""));
  const first = leadingInitial.exec(cores.find(Boolean) ?? "")?.[1];
  const initial = first && cores.every((core) => !core || leadingInitial.exec(core)?.[1] === first) ? first : undefined;
  const keys = cores.map(
    (core) => core.slice(initial?.length).match(tokenPattern)?.map(tokenKey).reduce(extendKey) ?? core,
  );
  return { keys, initial };
}

/** The keys of `ids`, made comparable with those of `other`. */
export function keysBeside(ids: readonly string[], other: IdKeys): string[] {
  const { keys, initial } = keysOf(ids);
  if (!initial || initial === other.initial) return keys;
  const spelledOut = keys.map((key) => initial + key);
  const known = new Set(other.keys);
  return other.initial || spelledOut.some((key) => known.has(key)) ? spelledOut : keys;
}

/** The ids that share a key with an earlier one, each with that earlier one. */
export function repeatsIn(keys: readonly string[]): [number, number][] {
  const seen = new Map<string, number>();
  return keys.flatMap((key, at): [number, number][] => {
    const earlier = seen.get(key);
    if (key && earlier === undefined) seen.set(key, at);
    return earlier === undefined ? [] : [[earlier, at]];
  });
}

export function refuseRepeats(file: string, ids: readonly string[], keys: readonly string[], fix: string): void {
  const repeats = repeatsIn(keys);
  if (!repeats.length) return;
  const shown = [...new Set(repeats.map(([a, b]) => (ids[a] === ids[b] ? ids[a] : `${ids[a]} (also as ${ids[b]})`)))];
  throw new InputError("duplicate-id", {
    culprit: ids[repeats[0][0]],
    problem: `${file} has ${countOf(shown.length, "id")} more than once: ${listOf(shown)}.`,
    fix,
  });
}

/** Says that ids were matched across spellings, given each such pair. */
export function respelled(pairs: readonly (readonly [string, string])[]): Warning[] {
  if (!pairs.length) return [];
  const examples = listOf(
    pairs.map(([id, other]) => `${id} with ${other}`),
    2,
  );
  return [{ code: "id-spelling", message: `Matched ${countOf(pairs.length, "id")} spelled in two ways: ${examples}.` }];
}
