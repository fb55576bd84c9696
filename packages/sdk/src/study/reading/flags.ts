// Maps that are analysed but deserve a look.

import type { Rows } from "../../engine/rows.js";
import type { Warning } from "../../errors.js";
import { medianOf } from "../../stats/sorted.js";
import { listOf } from "../../wording.js";
import { equalGroups, equalRows, FEWEST_VALUES } from "../copies.js";
import type { NamedMap } from "./collection.js";

/** In standard deviations, estimated from the median absolute deviation. */
const FAR = 4;
/** A spread must also differ from the typical one by this factor: in large maps even small differences are many SDs. */
const UNUSUAL_SPREAD = 2;
/** With fewer people the typical map is too poorly known. */
const FEWEST_PEOPLE = 10;

const MOST_NAMED = 5;

export interface MapFlag {
  code: "empty-map" | "duplicate-maps" | "outlying-map";
  people: number[];
}

function farFromTheRest(values: Float64Array, least: number): boolean[] {
  const middle = medianOf(values);
  const distances = values.map((value) => Math.abs(value - middle));
  // That deviation is itself noisy in a small study.
  const limit = Math.max(least, FAR * (1 + 5 / values.length) * 1.4826 * medianOf(distances));
  return Array.from(distances, (distance) => distance > limit);
}

const duplicates = (groups: number[][]) => groups.map((people): MapFlag => ({ code: "duplicate-maps", people }));
const flagAll = (code: MapFlag["code"], flagged: boolean[]): MapFlag[] =>
  flagged.includes(true) ? [{ code, people: flagged.flatMap((is, person) => (is ? [person] : [])) }] : [];

export function flagBinaryMaps(maps: readonly NamedMap[]): MapFlag[] {
  const keyOf = (person: number) => {
    const { runs, extent } = maps[person];
    return runs.length && extent >= FEWEST_VALUES ? `${extent} ${runs.length} ${runs[0]}` : undefined;
  };
  const isEmpty = maps.map((map) => map.extent === 0);
  return [
    ...flagAll("empty-map", isEmpty),
    ...duplicates(equalGroups(maps.keys(), (person) => maps[person].runs, keyOf)),
  ];
}

/** `measured` counts the features that the maps do not lack. */
export function flagRows(rows: Rows, measured: number, means: Float64Array, spreads: Float64Array): MapFlag[] {
  if (measured < FEWEST_VALUES) return [];
  const isEmpty = rows.map((_, person) => means[person] === 0 && spreads[person] === 0);
  const flags = [...flagAll("empty-map", isEmpty), ...duplicates(equalRows(rows, means))];
  if (rows.length < FEWEST_PEOPLE) return flags;
  // A shift that is small beside the map's own spread is harmless, however alike the other means are.
  const byMean = farFromTheRest(means, 0.1 * medianOf(spreads));
  const bySpread = farFromTheRest(spreads.map(Math.log), Math.log(UNUSUAL_SPREAD));
  const isOutlying = isEmpty.map((empty, person) => !empty && (byMean[person] || bySpread[person]));
  return [...flags, ...flagAll("outlying-map", isOutlying)];
}

export function warningOf({ code, people }: MapFlag, maps: readonly NamedMap[]): Warning {
  const who = listOf(
    people.map((person) => maps[person].label),
    MOST_NAMED,
  );
  const isMany = people.length > Math.max(MOST_NAMED, maps.length / 10);
  const messages = {
    "empty-map": `Every value is zero for ${who}. Check that this is real and not a failed export.`,
    "duplicate-maps": `${who} have identical maps. Check that one was not copied over another.`,
    "outlying-map": isMany
      ? `The maps vary widely in their mean or their spread: ${people.length} of the ${maps.length} lie far from the typical one, and weigh most in a Pearson correlation.`
      : `The mean or the spread of the whole map lies far from the others' for ${who}. Such a map can drive a correlation, so compare a run without it.`,
  };
  return { code, message: messages[code] };
}
