// Who would be analysed, from the table and the maps' names and headers.
import type { Warning } from "../errors.js";
import type { Source } from "../formats/source.js";
import { type LoadOptions, type StudySources, settingsOf } from "./load.js";
import { openStack } from "./opening/open.js";
import { pairFiles, pairStack } from "./people/pairing.js";
import { readPeople } from "./people/people.js";
import { expectedIn, filesAmong, withNeeds } from "./reading/collect.js";
import type { Dropped } from "./study.js";

export interface RollCall {
  /** Each person's files, their place in a stack, or how many runs or trials they have. */
  matched: { id: string; map: string }[];
  dropped: Dropped[];
  warnings: Warning[];
}

/** Pairs people as `loadStudy` will. Only what the maps' values show, such as an empty one, can drop anyone later. */
export async function rollCall(sources: StudySources, options: LoadOptions): Promise<RollCall> {
  const { table = [], ids: [idList] = [] } = sources;
  const { needs = [] } = options;
  const settings = settingsOf(options);
  const people = await readPeople(table, settings, [...needs]);

  async function call(given: Source[], wishes: typeof settings) {
    const files = filesAmong(given, { settings: wishes });
    const expected = await expectedIn({ people, sources, settings: wishes });
    const stack = await openStack(files, expected, wishes, { needs });
    if (!stack) {
      const pairing = await pairFiles(people, files, wishes, table);
      return { ...pairing, maps: pairing.maps.map((group) => group.map(({ name }) => name).join(", ")) };
    }
    const { name, count, mapNames: names } = stack;
    const pairing = await pairStack(people, { name, count, names }, wishes, idList);
    return { ...pairing, maps: pairing.maps.map((index) => `${name} [${names?.[index] || `map ${index + 1}`}]`) };
  }

  const { ids, maps, dropped, warnings } = withNeeds(await call(sources.maps ?? [], settings), { needs });
  const matched = ids.map((id, person) => ({ id, map: maps[person] }));
  if (!sources.paired?.length) return { matched, dropped, warnings };
  const second = new Set((await call(sources.paired, { ...settings, fileColumn: undefined })).ids);
  const single = ids.filter((id) => !second.has(id)).map((id) => ({ id, reason: "no paired map" }));
  return { matched: matched.filter(({ id }) => second.has(id)), dropped: [...dropped, ...single], warnings };
}
