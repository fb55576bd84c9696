import { InputError, type Warning } from "../../../errors.js";
import { copiesIn } from "../../../study/copies.js";
import type { Study } from "../../../study/study.js";
import type { PatternDesign } from "./design.js";

/**
 * Crossnobis is unbiased because the noise of two runs is independent, which a map that stands in both undoes. Asked for
 * by name it only warns, since simulated runs may have no noise.
 */
export function copiedRuns(study: Study, { people, conditions }: PatternDesign, isNamed: boolean): Warning[] {
  const groupOf = new Map(copiesIn(study).flatMap((group, index) => group.map((row) => [row, index] as const)));
  for (const { id, runs } of groupOf.size ? people : []) {
    for (const at of runs[0].keys()) {
      const copied = runs.flatMap((run) => [...new Set(run[at].flatMap((row) => groupOf.get(row) ?? []))]);
      if (new Set(copied).size === copied.length) continue;
      const culprit = conditions.labels?.[at] ?? String(at + 1);
      const problem = `Condition ${culprit}${people.length > 1 ? ` of ${id}` : ""} has the identical map in two runs, so crossnobis takes its noise for a distance.`;
      if (isNamed) return [{ code: "duplicate-maps", message: problem }];
      const fix =
        "Replace the copy, or leave its run out with --where. If the maps have no noise, give --distance crossnobis.";
      throw new InputError("duplicate-maps", { culprit, problem, fix });
    }
  }
  return [];
}
