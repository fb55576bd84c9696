// Changes to a collection that come before its features are chosen.

import { InputError, unsaid } from "../../errors.js";
import { elementCount, type Layout } from "../../formats/layout.js";
import { formatCount } from "../../wording.js";
import { namesOf, relate } from "../geometry.js";
import { describeDifference } from "../layout-words.js";
import { lookupBetween } from "../lookup.js";
import { lookupOnto } from "../on-space.js";
import { pickNames } from "../opening/feature-names.js";
import { filterRuns, heldByAtLeast, intersect, sizeOf, subtract, wholeRange } from "../runs.js";
import { writerFor } from "../write.js";
import { requireSomeone } from "./collect.js";
import { type Collection, dropPeople } from "./collection.js";
import { mismatch, moveMap, moveRuns } from "./conform.js";
import { MOST_LOST } from "./coverage.js";
import type { Packer } from "./packer.js";

/** In a table, a row with many blanks is a person who was not measured, so the person goes and the columns stay. */
export function dropSparseRows(collection: Collection): Collection {
  const { maps, layout } = collection;
  const hopeless = heldByAtLeast(
    maps.map((map) => map.gaps),
    Math.floor(maps.length / 2) + 1,
  );
  const usable = elementCount(layout) - sizeOf(hopeless);
  const reasonFor = (person: number) => {
    const lacking = sizeOf(subtract(maps[person].gaps, hopeless));
    return lacking > MOST_LOST * usable
      ? `no value for ${formatCount(lacking)} of ${formatCount(usable)} features`
      : undefined;
  };
  return requireSomeone(dropPeople(collection, reasonFor));
}

/** Narrows the mask to the parcels, or the edges of the nodes, that `patterns` name. */
export function keepNamed(collection: Collection, patterns: readonly string[]): Collection {
  const { layout, mask } = collection;
  const names = namesOf(layout);
  if (!names) {
    const problem = "--features picks features by name, and those of these maps have none.";
    throw new InputError("bad-option", { culprit: "--features", problem, fix: "Leave it out, or give a --mask." });
  }
  const picked = new Set(pickNames(names, patterns).picked);
  const isPicked = names.map((name) => picked.has(name));
  const named = filterRuns(mask?.runs ?? wholeRange(elementCount(layout)), (_, i) =>
    layout.kind === "edges" ? isPicked[layout.from[i]] && isPicked[layout.to[i]] : isPicked[i],
  );
  if (!named.length) {
    const problem = `--features ${patterns.join()} leaves no feature.`;
    throw new InputError("no-features", {
      culprit: "--features",
      problem,
      fix: "Name more. An edge needs both its nodes.",
    });
  }
  const maps = collection.maps.map((map) => ({ ...map, gaps: intersect(map.gaps, named) }));
  return { ...collection, maps, mask: { name: mask?.name ?? "--features", runs: named, fullSize: sizeOf(named) } };
}

/** The people who are in both collections, with the second's maps as their paired ones. */
export function pairUp(first: Collection, second: Collection, packer: Packer): Collection {
  const relation = relate(second.layout, first.layout);
  if (relation === "different")
    throw mismatch(second.maps[0].name, second.layout, first.layout, "the first set of maps");
  const lookup = relation === "same" ? undefined : lookupBetween(second.layout, first.layout);
  const seconds = new Map(second.ids.map((id, person) => [id, second.maps[person]]));
  const both = requireSomeone(
    dropPeople(first, (person) => (seconds.has(first.ids[person]) ? undefined : "no paired map")),
  );

  return {
    ...both,
    warnings: [...first.warnings, ...unsaid(second.warnings, first.warnings)],
    paired: both.ids
      .flatMap((id) => seconds.get(id) ?? [])
      .map((map) => (lookup ? moveMap(map, second.layout, first, lookup, packer) : map)),
  };
}

/** The collection on another layout, by nearest voxel, by vertex or by name. */
export function moveOnto(collection: Collection, layout: Layout, packer: Packer): Collection {
  const { layout: own, maps, paired, mask, warnings } = collection;
  const lookup = lookupOnto(maps[0].name, own, layout);
  if (!lookup) return { ...collection, layout };
  const isResampled = own.kind === "volume" && relate(own, layout) === "different";
  const message = `The map of ${maps[0].label} ${describeDifference(own, layout, "the first set of maps")}, so each voxel takes the value of the nearest.`;
  const frame = { layout, mask: mask && { ...mask, runs: moveRuns(mask.runs, own, lookup) } };
  const move = (some: typeof maps) => some.map((map) => moveMap(map, own, frame, lookup, packer));
  return {
    ...collection,
    ...frame,
    maps: move(maps),
    paired: paired && move(paired),
    write: writerFor(layout),
    writtenLike: undefined,
    warnings: isResampled ? [...warnings, { code: "resampled", message }] : warnings,
  };
}
