import type { RunContext } from "../../../context.js";
import type { Sources } from "../../../registry/analysis.js";
import { missingOption } from "../../../registry/options.js";
import { parcelsOf } from "../../../study/atlas.js";
import { loadStudy, type StudySources } from "../../../study/load.js";
import { loadRegions } from "../../../study/roi.js";
import { type RollCall, rollCall } from "../../../study/roll-call.js";
import type { Space } from "../../../study/study.js";
import { reliabilityInputs } from "../descriptor.js";
import type { ReliabilitySettings } from "../result.js";
import { matchPeople } from "./align.js";
import { type MapsOutcome, reliabilityOfMaps } from "./from-maps.js";
import { rosterTable } from "./roster.js";

type Given = Sources<typeof reliabilityInputs>;

/** Each session as a study's sources, and the options to read them with. */
async function sessionsOf(sources: Given, settings: ReliabilitySettings) {
  const sessions = (["test", "retest"] as const).map((name) => {
    const maps = sources[name];
    if (!maps?.length) throw missingOption(name, reliabilityInputs[name].description);
    return maps;
  });
  const { ids, mask, mesh } = sources;
  const given = sources.table?.length ? sources.table : undefined;
  const table = given ?? [await rosterTable(sessions, ids?.[0], settings)];
  const options = { ...settings, id: given && settings.subject };
  return { sessions: sessions.map((maps) => ({ maps, table, ids, mask, mesh })), options };
}

export async function rollCallOfMaps(sources: Given, settings: ReliabilitySettings): Promise<RollCall> {
  const { sessions, options } = await sessionsOf(sources, settings);
  const calls = await Promise.all(sessions.map((session) => rollCall(session, options)));
  const [test, retest] = calls.map((call) => ({ ...call, ids: call.matched.map(({ id }) => id) }));
  const { keep, places, dropped, warnings } = matchPeople(test, retest);
  const matched = keep.map((person) => {
    const { id, map } = test.matched[person];
    return { id, map: `${map} and ${retest.matched[places.get(id) ?? 0].map}` };
  });
  return { matched, dropped, warnings };
}

export async function reliabilityOfMapFiles(
  sources: Given,
  settings: ReliabilitySettings,
  context: RunContext,
): Promise<MapsOutcome> {
  const { sessions, options } = await sessionsOf(sources, settings);

  // Both sessions are read at once and share one progress bar.
  const shares = [0, 0];
  const load = (files: StudySources, session: number) => {
    const onProgress: RunContext["onProgress"] = ({ done, total }) => {
      shares[session] = Math.max(shares[session], done / total);
      context.onProgress?.({
        stage: "Reading maps",
        done: Math.round((shares[0] + shares[1]) * total),
        total: 2 * total,
      });
    };
    return loadStudy(files, options, { ...context, cache: undefined, onProgress });
  };
  const [test, retest] = await Promise.all(sessions.map(load));

  const regionsOn = async (space: Space) => {
    const { atlas, roi } = await loadRegions(sources, space, settings);
    return roi ? [roi] : atlas ? parcelsOf(atlas) : [];
  };
  return reliabilityOfMaps(test, retest, { regionsOn }, context);
}
