// Finds each person's map and reads it.

import { countsOf, groupBy } from "../../collections.js";
import type { RunContext } from "../../context.js";
import { threadCount } from "../../engine/stage.js";
import { InputError, type Warning } from "../../errors.js";
import type { MapWriter } from "../../formats/map-file.js";
import { baseName, formatOf } from "../../formats/names.js";
import { primarySources } from "../../formats/open-maps.js";
import type { Source } from "../../formats/source.js";
import { lackOf } from "../../formats/tables/columns.js";
import { countOf, listOf } from "../../wording.js";
import { relate } from "../geometry.js";
import { lookupBetween } from "../lookup.js";
import type { FeatureWishes } from "../opening/feature-tables.js";
import { oneMapOf, openGroup, openStack } from "../opening/open.js";
import { filterByEntities } from "../people/entities.js";
import { readIdList } from "../people/id-list.js";
import { pairFiles, pairStack } from "../people/pairing.js";
import type { People } from "../people/people.js";
import type { StudySettings } from "../specs.js";
import { type Collection, dropPeople, type Roll } from "./collection.js";
import { mismatch, moveMap } from "./conform.js";
import { readMask } from "./mask.js";
import type { Packer } from "./packer.js";
import { mapAFewAtATime, startProgress } from "./progress.js";
import { frameOf, type ReadFile, readFile, type Shelf, shelfFor } from "./reader.js";

export interface Request extends FeatureWishes {
  people: People;
  sources: { table?: Source[]; ids?: Source[]; mask?: Source[] };
  settings: StudySettings;
  /** Only these people, if it is given. */
  among?: ReadonlySet<string>;
  context: RunContext;
}

export interface Reading extends Request {
  packer: Packer;
}

/** A person's map: the file, and the position in it. */
type Place = [file: ReadFile, index: number];

const STAGE = "Reading maps";
/** Each file in flight holds a whole map, and the platform inflates only so many at once. */
const MOST_IN_FLIGHT = 8;

export function requireSomeone<R extends Roll<unknown>>(roll: R): R {
  if (roll.ids.length) return roll;
  const [first] = roll.dropped;
  throw new InputError("too-few-people", {
    culprit: roll.table.name,
    problem: `Nobody in ${roll.table.name} is left to analyse${first ? ` (${first.id}: ${first.reason})` : ""}.`,
    fix: "Check that the people who have maps also have values in the columns that are used.",
  });
}

export function withNeeds<T>(roll: Roll<T>, { needs = [], among }: Pick<Request, "needs" | "among">): Roll<T> {
  const lack = lackOf(roll.table, needs);
  const reasonFor = (person: number) =>
    lack(person) ?? (among && !among.has(roll.ids[person]) ? "not in the first set of maps" : undefined);
  return requireSomeone(dropPeople(roll, reasonFor));
}

/** How many maps a stack should hold. */
export const expectedIn = async ({
  people,
  sources: { ids },
  settings,
}: Pick<Request, "people" | "sources" | "settings">): Promise<number> =>
  (ids?.length ? await readIdList(ids[0], settings) : people.ids).length;

export const filesAmong = (given: Source[], { settings }: Pick<Request, "settings">): Source[] =>
  given.length ? filterByEntities(primarySources(given), settings.entities) : [];

async function readStack(files: Source[], shelf: Shelf, request: Reading): Promise<Roll<Place> | undefined> {
  const { people, sources, settings, needs, only, packer, context } = request;
  const areTables = files.every(({ name }) => formatOf(name) === "table");
  const [idList] = sources.ids ?? [];
  const expected = await expectedIn(request);
  const key = JSON.stringify([expected, areTables && [settings.features, settings.id, needs, only]]);
  const stack = shelf.files.has(key) ? shelf.files.get(key) : await openStack(files, expected, settings, request);
  if (!stack) return void shelf.files.set(key, undefined);
  const { name, count, mapNames: names } = stack;
  const roll = withNeeds(await pairStack(people, { name, count, names }, settings, idList), request);
  const read = "frame" in stack ? stack : await readFile(stack, shelf, packer, startProgress(STAGE, count, context));
  shelf.files.set(key, read);
  return { ...roll, maps: roll.maps.map((index) => [read, index]) };
}

async function readEach(files: Source[], shelf: Shelf, request: Reading): Promise<Roll<Place>> {
  const { people, sources, settings, packer, context } = request;
  const roll = withNeeds(await pairFiles(people, files, settings, sources.table), request);
  const advance = startProgress(STAGE, roll.ids.length, context);
  const keyOf = (group: Source[]) => group.map((file) => file.name).join("\n");
  const mayRemember = context.cache && new Set(files.map((file) => file.name)).size === files.length;

  // The first person's grid is the one that the mask is laid on, whichever file would be quickest to open.
  let onFirstOpen = () => {};
  const firstIsOpen = new Promise<void>((resolve) => {
    onFirstOpen = resolve;
  });
  const read = async (group: Source[]) => {
    const file = oneMapOf(await openGroup(group, settings), settings.subMap);
    frameOf(shelf, file, packer);
    onFirstOpen();
    return readFile(file, shelf, packer, advance);
  };
  const inFlight = Math.min(threadCount(context) + 1, MOST_IN_FLIGHT);
  const maps = await mapAFewAtATime(roll.maps, inFlight, async (group): Promise<Place> => {
    const known = shelf.files.get(keyOf(group));
    if (group !== roll.maps[0]) await firstIsOpen;
    const file = await (known ? advance().then(() => known) : read(group)).finally(onFirstOpen);
    if (mayRemember) shelf.files.set(keyOf(group), file);
    return [file, 0];
  });
  return { ...roll, maps };
}

/** One of each kind, however many files gave it. */
function fileWarnings(files: ReadFile[]): Warning[] {
  const warningsOf = ({ name, warnings }: ReadFile) =>
    warnings.map(({ code, message }) => ({ code, message: message.replaceAll(name, () => baseName(name)) }));
  if (files.length === 1) return warningsOf(files[0]);
  return groupBy(files.flatMap(warningsOf), ({ code }) => code).map(([{ code, message }, ...others]) => ({
    code,
    message: others.length ? `${message} The same goes for ${countOf(others.length, "other file")}.` : message,
  }));
}

/** Puts every map on the layout that most of them have. */
function onOneLayout(roll: Roll<Place>, packer: Packer): Collection {
  const files = [...new Set(roll.maps.map(([file]) => file))];
  const votes = countsOf(files.map(({ frame }) => frame));
  const usual = files.reduce((best, file) =>
    Number(votes.get(file.frame)) > Number(votes.get(best.frame)) ? file : best,
  );
  const { layout, format, frame } = usual;

  const others = files.filter((file) => file.frame !== frame);
  const odd = others.filter((file) => relate(file.layout, layout) === "different");
  if (odd.length) {
    const rest = files.length - odd.length;
    throw mismatch(odd[0].name, odd[0].layout, layout, rest > 1 ? `${rest} other maps` : usual.name);
  }
  const lookups = new Map(
    [...votes.keys()].map((each) => [each, each === frame ? undefined : lookupBetween(each.layout, layout)]),
  );
  const maps = roll.maps.map(([file, index], person) => {
    const name = file.count > 1 ? `${file.name} [${file.mapNames?.[index] || `map ${index + 1}`}]` : file.name;
    const map = { ...file.maps[index], name, label: `${roll.ids[person]} (${baseName(file.name)})` };
    const lookup = lookups.get(file.frame);
    return lookup ? moveMap(map, file.layout, frame, lookup, packer) : map;
  });
  const warnings = [...roll.warnings, ...fileWarnings(files)];
  if (layout.kind === "volume" && !layout.grid.oriented) {
    const message =
      "The maps do not record left and right, so places are given as voxel indices. For Analyze images, --analyze-x sets the side.";
    warnings.push({ code: "unknown-sides", message });
  }
  if (others.length) {
    const names = listOf(
      maps.filter((_, person) => roll.maps[person][0].frame !== frame).map((map) => map.label),
      3,
    );
    warnings.push({
      code: "reoriented",
      message: `The values of ${names} are stored in another order than the other maps', and were rearranged without loss.`,
    });
  }
  const writtenLike = roll.ids[roll.maps.findIndex(([file]) => file === usual)];
  return { ...roll, maps, warnings, layout, format, write: frame.write, writtenLike, mask: frame.mask };
}

/** Reads one set of maps: a file or two for each person, or a stack. */
export async function collectMaps(given: Source[], role: string, request: Reading): Promise<Collection> {
  const { sources, settings, context, packer } = request;
  const { analyzeX, array, subMap, edgeOrder, peopleAxis, sheet, decimal, missing, notMissing, entities } = settings;
  const reading = [role, analyzeX, array, subMap, edgeOrder, peopleAxis, sheet, decimal, missing, notMissing, entities];
  const shelf = shelfFor([given.length ? given : (sources.table ?? []), sources.mask ?? []], reading, context);
  if (sources.mask?.length) shelf.mask ??= await readMask(sources.mask, settings);
  const files = filesAmong(given, request);
  return onOneLayout((await readStack(files, shelf, request)) ?? (await readEach(files, shelf, request)), packer);
}

/** Writes maps in the format of this person's file, which is opened but not read. */
export async function writerOf(id: string, given: Source[], request: Request): Promise<MapWriter> {
  const { people, sources, settings } = request;
  const files = filesAmong(given, request);
  const stack = await openStack(files, await expectedIn(request), settings, request);
  if (stack) return stack.write;
  const { ids, maps } = await pairFiles(people, files, settings, sources.table);
  return (await openGroup(maps[ids.indexOf(id)], settings)).write;
}
