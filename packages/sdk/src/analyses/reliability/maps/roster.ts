// Test and retest maps need no table: the people can be told from the files.
import { InputError } from "../../../errors.js";
import { formatOf, stemOf } from "../../../formats/names.js";
import { openMaps, primarySources } from "../../../formats/open-maps.js";
import { type Source, sourceOf } from "../../../formats/source.js";
import { tsvText } from "../../../formats/tables/write.js";
import { entitiesOf } from "../../../study/people/entities.js";
import { readIdList } from "../../../study/people/id-list.js";
import { tokenPattern } from "../../../study/people/ids.js";
import { readFeatureTables } from "../../../study/people/people.js";
import type { ReliabilitySettings } from "../result.js";

/** As ids, or as a count where the files do not say whose they are. */
type Roster = string[] | number;

/** What is left of each path without the words and numbers that all begin or end with. */
function varyingParts(paths: readonly string[]): string[] {
  const split = paths.map((path) => stemOf(path).match(tokenPattern) ?? []);
  const isShared = (place: number) =>
    split.every((tokens) => tokens.length > 1 && tokens.at(place) === split[0].at(place));
  while (isShared(0)) for (const tokens of split) tokens.shift();
  while (isShared(-1)) for (const tokens of split) tokens.pop();
  // An id is often in both the folder's name and the file's.
  return split.map((tokens) => (tokens[0] === tokens.at(-1) ? tokens[0] : tokens.join("-")));
}

async function stackRoster([file]: Source[], settings: ReliabilitySettings): Promise<Roster> {
  if (formatOf(file.name) === "array") {
    const { shape } = await (await import("../../../formats/read-array.js")).readArray(file, settings);
    return shape[settings.peopleAxis === "last" ? shape.length - 1 : 0];
  }
  if (formatOf(file.name) !== "table") return (await openMaps(file, settings)).count;
  const { ids, idColumn } = await readFeatureTables([file], { ...settings, id: settings.subject });
  if (idColumn) return ids;
  return (await (await import("../../../formats/tables/read-matrix.js")).readMatrix(file, settings)).rows;
}

async function rosterOf(given: Source[], settings: ReliabilitySettings): Promise<Roster> {
  const files = primarySources(given);
  // Two files are the hemispheres of one stack.
  if (files.length <= 2) return stackRoster(files, settings);
  const labels = files.flatMap(({ name }) => entitiesOf(name).get("sub") ?? []);
  if (new Set(labels).size > 1) return labels.map((label) => `sub-${label}`);
  return settings.byOrder ? files.length : varyingParts(files.map(({ name }) => name));
}

/** A table of everyone who has a map in either session. */
export async function rosterTable(sessions: Source[][], idList: Source | undefined, settings: ReliabilitySettings) {
  const rosters = idList
    ? [await readIdList(idList, settings)]
    : await Promise.all(sessions.map((maps) => rosterOf(maps, settings)));
  const count = rosters.find((roster) => typeof roster === "number");
  const sizes = rosters.map((roster) => (typeof roster === "number" ? roster : roster.length));
  if (count !== undefined && sizes[0] !== sizes[1]) {
    throw new InputError("count-mismatch", {
      culprit: "--retest",
      problem: `--test has ${sizes[0]} maps and --retest has ${sizes[1]}, and they do not say whose they are.`,
      fix: "Give the same people in the same order, or one file per person with the id in its name.",
    });
  }
  if (count !== undefined && !settings.byOrder) {
    throw new InputError("no-ids", {
      culprit: sessions[0][0].name,
      problem: `${sessions[0][0].name} does not say whose its maps are.`,
      fix: "If both sessions hold the same people in the same order, add --by-order.",
    });
  }
  const ids = count === undefined ? new Set(rosters.flat()) : Array.from({ length: count }, (_, row) => row + 1);
  const rows = [...ids].map((id) => [id]);
  return sourceOf("the list of people", tsvText(["participant_id"], rows));
}
