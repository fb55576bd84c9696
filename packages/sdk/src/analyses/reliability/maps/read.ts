import type { RunContext } from "../../../context.js";
import type { Source } from "../../../formats/source.js";
import type { Sources } from "../../../registry/analysis.js";
import { missingOption } from "../../../registry/options.js";
import { parcelsOf } from "../../../study/atlas.js";
import { loadStudy } from "../../../study/load.js";
import { loadRegions } from "../../../study/roi.js";
import type { Space } from "../../../study/study.js";
import { reliabilityInputs } from "../descriptor.js";
import type { ReliabilitySettings } from "../result.js";
import { type MapsOutcome, reliabilityOfMaps } from "./from-maps.js";
import { rosterTable } from "./roster.js";

export async function reliabilityOfMapFiles(
  sources: Sources<typeof reliabilityInputs>,
  settings: ReliabilitySettings,
  context: RunContext,
): Promise<MapsOutcome> {
  const sessions = (["test", "retest"] as const).map((name) => {
    const maps = sources[name];
    if (!maps?.length) throw missingOption(name, reliabilityInputs[name].description);
    return maps;
  });
  const { ids, mask, mesh } = sources;
  const given = sources.table?.length ? sources.table : undefined;
  const table = given ?? [await rosterTable(sessions, ids?.[0], settings)];
  const options = { ...settings, id: given && settings.subject };

  // Both sessions are read at once and share one progress bar.
  const shares = [0, 0];
  const load = (maps: Source[], session: number) => {
    const onProgress: RunContext["onProgress"] = ({ done, total }) => {
      shares[session] = Math.max(shares[session], done / total);
      context.onProgress?.({
        stage: "Reading maps",
        done: Math.round((shares[0] + shares[1]) * total),
        total: 2 * total,
      });
    };
    return loadStudy({ maps, table, ids, mask, mesh }, options, { ...context, cache: undefined, onProgress });
  };
  const [test, retest] = await Promise.all(sessions.map(load));

  const regionsOn = async (space: Space) => {
    const { atlas, roi } = await loadRegions(sources, space, settings);
    return roi ? [roi] : atlas ? parcelsOf(atlas) : [];
  };
  return reliabilityOfMaps(test, retest, { regionsOn }, context);
}
