import type { RunContext } from "../../../context.js";
import { badOption } from "../../../registry/options.js";
import type { ScanSettings } from "../../extract/descriptor.js";
import { RunFitter } from "../../extract/model/fit.js";
import { windowOf } from "../../extract/model/windows.js";
import { planRuns, preparationOf } from "../../extract/plan.js";
import { openScans } from "../../extract/reading/open-scans.js";
import type { ReliabilitySettings } from "../result.js";
import { type PatternRun, sidesOf } from "./visits.js";

export async function patternsOfScans(
  sources: Parameters<typeof openScans>[0],
  settings: ScanSettings & ReliabilitySettings,
  context: RunContext,
) {
  const compared = settings.session?.toLowerCase() ?? "session";
  if (compared !== "session" && compared !== "run") throw badOption("session", compared, "session or run, with --bold");
  const { scans, conditions, warnings, ...where } = await openScans(sources, settings, context, true);
  const sides = sidesOf(conditions, settings.contrast);
  const only = sides.members.flat();
  const window = windowOf(scans, settings.window, only);
  const plan = planRuns(scans, settings, { window, only });
  const fitter = new RunFitter(where.space, settings, context);
  const runs = plan.runs.map(
    ({ scan, trials }): PatternRun => ({
      name: scan.stem,
      person: scan.person,
      session: scan[compared],
      conditions: trials.map(({ condition }) => condition),
      read: async (wanted) =>
        (
          await fitter.fit(
            scan,
            wanted.map((trial) => trials[trial]),
          )
        ).patterns,
    }),
  );
  const preparation = preparationOf(plan.runs, window, settings);
  return { ...where, runs, sides, preparation, warnings: [...warnings, ...plan.warnings] };
}
