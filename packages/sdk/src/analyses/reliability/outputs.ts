import type { Artefact } from "../../formats/source.js";
import { type Cell, tableArtefact } from "../../formats/tables/write.js";
import type { Measure } from "./result.js";

type Reader = (measure: Measure) => Cell;
type Bounded = { r?: number | null; ci?: readonly number[] | null } | undefined;

const withLimits = (name: string, read: (measure: Measure) => Bounded): Record<string, Reader> => ({
  [name]: (measure) => read(measure)?.r,
  [`${name}_low`]: (measure) => read(measure)?.ci?.[0],
  [`${name}_high`]: (measure) => read(measure)?.ci?.[1],
});

const COLUMNS: Record<string, Reader> = {
  name: ({ name }) => name,
  subjects: ({ subjects }) => subjects,
  features: ({ features }) => features,
  trials: ({ trials }) => trials,
  ...withLimits("icc_consistency", ({ icc }) => ({ r: icc?.consistency, ci: icc?.consistencyCi })),
  ...withLimits("icc_agreement", ({ icc }) => ({ r: icc?.agreement, ci: icc?.agreementCi })),
  ...withLimits("icc_one_way", ({ icc }) => ({ r: icc?.oneWay, ci: icc?.oneWayCi })),
  feature_median: ({ featureMedian }) => featureMedian,
  ...withLimits("hierarchical", ({ hierarchical }) => hierarchical),
  rhat: ({ hierarchical }) => hierarchical?.rhat,
  ess: ({ hierarchical }) => hierarchical?.ess,
  converged: ({ hierarchical }) => hierarchical?.converged,
  determined: ({ hierarchical }) => hierarchical?.determined,
  noise_ratio: ({ hierarchical }) => hierarchical?.noiseRatio,
  trials_needed: ({ projection }) => projection?.trialsNeeded,
  ...withLimits("split_half", ({ splitHalf }) => splitHalf),
  ...withLimits("internal_consistency", ({ internalConsistency }) => internalConsistency),
  ...withLimits("score_observed", ({ score }) => score?.observed),
  ...withLimits("score_hierarchical", ({ score }) => score?.hierarchical),
};

/** A row for each measure, and a column for each figure that any of them has. */
export function regionsArtefact(measures: readonly Measure[]): Artefact {
  const used = Object.entries(COLUMNS).filter(([, read]) => measures.some((measure) => read(measure) !== undefined));
  const header = used.map(([name]) => name);
  return tableArtefact("reliability.tsv", header, () =>
    measures.map((measure) => used.map(([, read]) => read(measure))),
  );
}

/** A row for each person, with a column for each measure and session. */
export function effectsArtefact(
  ids: readonly string[],
  sessions: readonly string[],
  measured: readonly { measure: Measure; effects: readonly ArrayLike<number>[] }[],
): Artefact {
  const header = measured.flatMap(({ measure: { name } }) =>
    sessions.map((session) => (sessions.length > 1 ? `${name}_${session}` : name)),
  );
  const columns = measured.flatMap(({ effects }) => effects);
  return tableArtefact("people.tsv", ["participant_id", ...header], () =>
    ids.map((id, person) => [id, ...columns.map((column) => column[person])]),
  );
}
