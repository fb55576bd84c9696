import { sumOf } from "../../../collections.js";
import type { Warning } from "../../../errors.js";
import type { RollCall } from "../../../study/roll-call.js";
import { countOf } from "../../../wording.js";
import type { Arrangement } from "./arrange.js";

/** Who has trials in every session, and how many. `earlier` are the warnings from reading them. */
export function rollCallOfTrials(
  { ids, sessions, contrast, groups, dropped, warnings }: Arrangement,
  earlier: Warning[],
): RollCall {
  const conditions = contrast ? 2 : 1;
  const incomplete = new Set(dropped.map(({ id }) => id));
  const matched = ids.flatMap((id, person) => {
    const firsts = sessions.map((_, session) => (session * ids.length + person) * conditions);
    const trials = sumOf(
      firsts.flatMap((first) => groups.slice(first, first + conditions)),
      ({ length }) => length,
    );
    return incomplete.has(id)
      ? []
      : { id, map: `${countOf(trials, "value")} in ${countOf(sessions.length, "session")}` };
  });
  return { matched, dropped, warnings: [...earlier, ...warnings] };
}
