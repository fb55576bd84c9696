import type { RunContext } from "../context.js";
import { createKernel } from "../engine/kernel.js";
import { kernelModule } from "../engine/local.js";
import type { StoreFile } from "../engine/store.js";
import { InputError, unsaid } from "../errors.js";
import { formatOf } from "../formats/names.js";
import type { Source } from "../formats/source.js";
import { findColumn } from "../formats/tables/columns.js";
import type { Sources } from "../registry/analysis.js";
import { missingOption, type Options, pickSettings, resolveOptions } from "../registry/options.js";
import { listOf } from "../wording.js";
import { keptStudy, type Wanted } from "./kept.js";
import { readMeshes } from "./meshes.js";
import { FEATURE_TABLE } from "./opening/feature-names.js";
import { type People, readPeople } from "./people/people.js";
import { assemble } from "./reading/assemble.js";
import { collectMaps, type Reading, type Request } from "./reading/collect.js";
import type { Collection } from "./reading/collection.js";
import { createPacker } from "./reading/packer.js";
import { dropSparseRows, keepNamed, moveOnto, pairUp } from "./reading/refine.js";
import { Spill } from "./reading/spill.js";
import { type StudySettings, studyInputs, studyOptions } from "./specs.js";
import type { Space, Study } from "./study.js";

export type StudySources = Sources<typeof studyInputs>;
export type LoadOptions = Options<typeof studyOptions> & {
  /** Columns that the analysis uses. People who lack one are dropped before the maps are read. */
  needs?: readonly string[];
};

/** Options that are not about reading are ignored, so an analysis can pass all of its own. */
export const settingsOf = (options: LoadOptions): StudySettings =>
  resolveOptions(studyOptions, pickSettings(studyOptions, options as never));

/** A kernel for one load, so that the memory it grows to is given back afterwards. */
const readingKernel = async () => createKernel(await kernelModule());

async function collectSet(maps: Source[], role: string, request: Reading): Promise<Collection> {
  const collection = await collectMaps(maps, role, request);
  if (collection.format === FEATURE_TABLE) return dropSparseRows(collection);
  const { features } = request.settings;
  return features?.length && !request.only ? keepNamed(collection, features) : collection;
}

function namesOf({ layout, elements }: Space): string[] | undefined {
  const names = layout.kind === "list" ? layout.names : undefined;
  return names && Array.from(elements, (element) => names[element]);
}

async function requestOf(sources: StudySources, options: LoadOptions, context: RunContext, space?: Space) {
  const settings = settingsOf(options);
  const { needs = [] } = options;
  if (!sources.table?.length) throw missingOption("table", studyInputs.table.description);
  const [people] = await Promise.all([readPeople(sources.table, settings, [...needs]), kernelModule()]);
  for (const name of needs) findColumn(people.table, name);
  return { people, sources, settings, needs, only: space && namesOf(space), context } satisfies Request;
}

/** Reads everyone's maps. `finish` then chooses the features, unless they are fixed, and makes the rows. */
async function startReading({ maps, paired, space }: Wanted, given: Request) {
  const { settings, context } = given;
  const kernel = await readingKernel();
  const spill = context.store && new Spill(context.store.scratch());
  const packer = createPacker(kernel, spill);
  const request = { ...given, packer };
  let collection = await collectSet(maps, given.among ? "alongside" : "maps", request);
  if (given.among) requireEveryone(given.among, collection);
  if (paired?.length) {
    const second = { ...request, settings: { ...settings, fileColumn: undefined }, among: new Set(collection.ids) };
    collection = pairUp(collection, await collectSet(paired, "paired", second), packer);
  }
  if (space) collection = moveOnto(collection, space.layout, packer);
  const finish = (file: StoreFile | undefined) =>
    assemble(collection, { ...settings, space, file }, kernel, context).finally(() => spill?.close());
  return { collection, finish };
}

function requireEveryone(ids: ReadonlySet<string>, collection: Collection): void {
  const found = new Set(collection.ids);
  const without = [...ids].filter((id) => !found.has(id));
  if (!without.length) return;
  throw new InputError("unmatched-people", {
    culprit: without[0],
    problem: `The set of maps that includes ${collection.maps[0].name} has none for ${listOf(without)}.`,
    fix: "Give one for everyone, or leave those people out with --where.",
  });
}

async function readStudy(wanted: Wanted, request: Request): Promise<Study> {
  const { store } = request.context;
  const read = async (file?: StoreFile) => (await startReading(wanted, request)).finish(file);
  // Which columns of a table are features depends on the analysis, so those are not kept.
  const isText = [...wanted.maps, ...(wanted.paired ?? [])].some(({ name }) => formatOf(name) === "table");
  return store && !isText ? keptStudy(store, wanted, request, read) : (await read(store?.scratch())).study;
}

const meshesFor = async ({ mesh }: StudySources, layout: Space["layout"]) =>
  mesh?.length ? { meshes: await readMeshes(mesh, layout) } : {};

/** Reads the table and everyone's maps, which can be looked at before `finish` chooses the features. */
export async function startStudy(sources: StudySources, options: LoadOptions, context: RunContext) {
  const request = await requestOf(sources, options, context);
  const { collection, finish } = await startReading({ maps: sources.maps ?? [], paired: sources.paired }, request);
  const meshes = await meshesFor(sources, collection.layout);
  const finishWithMeshes = async () => {
    const assembly = await finish(context.store?.scratch());
    Object.assign(assembly.study.space, meshes);
    return assembly;
  };
  return { people: request.people, collection, finish: finishWithMeshes };
}

async function loadPeople(sources: StudySources, options: LoadOptions, context: RunContext, space?: Space) {
  const request = await requestOf(sources, options, context, space);
  const study = await readStudy({ maps: sources.maps ?? [], paired: sources.paired, space }, request);
  return { ...study, roster: { people: request.people, ids: sources.ids } };
}

/** Reads one map per person and a table, pairs them by id, and keeps the features that everyone has. */
export async function loadStudy(
  sources: StudySources,
  options: LoadOptions = {},
  context: RunContext = {},
): Promise<Study> {
  const study = await loadPeople(sources, options, context);
  return { ...study, space: { ...study.space, ...(await meshesFor(sources, study.space.layout)) } };
}

/** Reads a cohort onto the features of another study. Those that any of its maps lacks are listed in `lacking`. */
export async function loadOnSpace(
  space: Space,
  sources: StudySources,
  options: LoadOptions = {},
  context: RunContext = {},
): Promise<Study> {
  return loadPeople(sources, options, context, space);
}

/** Reads a further set of maps for a study's own people, in its order and on its features. */
export async function loadAlongside(
  study: Study,
  maps: Source[],
  options: LoadOptions = {},
  context: RunContext = {},
): Promise<Study> {
  const { ids, table, space, roster } = study;
  const people: People = roster?.people ?? { table, ids, idColumn: "id", included: ids.map(() => true), warnings: [] };
  const settings = { ...settingsOf(options), fileColumn: undefined, entities: undefined, subMap: undefined };
  const request = {
    people,
    sources: { ids: roster?.ids },
    settings,
    among: new Set(ids),
    only: namesOf(space),
    context,
  };
  const second = await readStudy({ maps, space }, request);

  return {
    ...second,
    table,
    dropped: study.dropped,
    warnings: unsaid(second.warnings, study.warnings),
  };
}
