import type { RunContext } from "../context.js";
import type { Source } from "../formats/source.js";
import { findColumn } from "../formats/tables/columns.js";
import type { Sources } from "../registry/analysis.js";
import { missingOption, type Options, pickSettings, resolveOptions } from "../registry/options.js";
import { readMeshes } from "./meshes.js";
import { FEATURE_TABLE } from "./opening/feature-names.js";
import { type People, readPeople } from "./people/people.js";
import { assemble } from "./reading/assemble.js";
import { collectMaps, type Request } from "./reading/collect.js";
import type { Collection } from "./reading/collection.js";
import { createPacker, readingKernel } from "./reading/packer.js";
import { dropSparseRows, keepNamed, moveOnto, pairUp } from "./reading/refine.js";
import { type StudySettings, studyInputs, studyOptions } from "./specs.js";
import type { Space, Study } from "./study.js";

export type StudySources = Sources<typeof studyInputs>;
export type LoadOptions = Options<typeof studyOptions> & {
  /** Columns that the analysis uses. People who lack one are dropped before the maps are read. */
  needs?: readonly string[];
};

/** Options that are not about reading are ignored, so an analysis can pass all of its own. */
const settingsOf = (options: LoadOptions): StudySettings =>
  resolveOptions(studyOptions, pickSettings(studyOptions, options as never));

async function collectSet(maps: Source[], role: string, request: Request): Promise<Collection> {
  const collection = await collectMaps(maps, role, request);
  if (collection.format === FEATURE_TABLE) return dropSparseRows(collection);
  const { features } = request.settings;
  return features?.length && !request.only ? keepNamed(collection, features) : collection;
}

function namesOf({ layout, elements }: Space): string[] | undefined {
  const names = layout.kind === "list" ? layout.names : undefined;
  return names && Array.from(elements, (element) => names[element]);
}

/** Reads the table and everyone's maps. `finish` then chooses the features, unless `space` fixes them. */
export async function startStudy(sources: StudySources, options: LoadOptions, context: RunContext, space?: Space) {
  const settings = settingsOf(options);
  const { needs = [] } = options;
  if (!sources.table?.length) throw missingOption("table", studyInputs.table.description);
  const [people, kernel] = await Promise.all([readPeople(sources.table, settings, [...needs]), readingKernel()]);
  for (const name of needs) findColumn(people.table, name);

  const packer = createPacker(kernel);
  const request = { people, sources, settings, needs, only: space && namesOf(space), packer, context };
  let collection = await collectSet(sources.maps ?? [], "maps", request);
  if (sources.paired?.length) {
    const second = { ...request, settings: { ...settings, fileColumn: undefined }, among: new Set(collection.ids) };
    collection = pairUp(collection, await collectSet(sources.paired, "paired", second), packer);
  }
  if (space) collection = moveOnto(collection, space.layout, packer);
  const meshes = !space && sources.mesh?.length ? await readMeshes(sources.mesh, collection.layout) : undefined;
  return { collection, finish: () => assemble(collection, { ...settings, space, meshes }, kernel, context) };
}

/** Reads one map per person and a table, pairs them by id, and keeps the features that everyone has. */
export async function loadStudy(sources: StudySources, options: LoadOptions = {}, context: RunContext = {}): Promise<Study> {
  const { finish } = await startStudy(sources, options, context);
  return (await finish()).study;
}

/** Reads a cohort onto the features of another study. Those that any of its maps lacks are listed in `lacking`. */
export async function loadOnSpace(space: Space, sources: StudySources, options: LoadOptions = {}, context: RunContext = {}): Promise<Study> {
  const { finish } = await startStudy(sources, options, context, space);
  return (await finish()).study;
}
