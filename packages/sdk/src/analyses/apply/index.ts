import type { RunContext } from "../../context.js";
import type { Source } from "../../formats/source.js";
import type { Outcome } from "../../registry/result.js";
import type { LoadOptions, StudySources } from "../../study/index.js";
import type { Study } from "../../study/study.js";
import type { FrozenModel } from "../correlate/frozen-model.js";
import type { ApplyOptions } from "./apply.js";
import type { ApplyResult } from "./result.js";
import type { WeightMap } from "./weight-map.js";

export type { ApplyOptions, ApplyResult, FrozenModel, WeightMap };

/** Reads a published weight map onto a cohort's features, to be given to `apply` with that cohort. */
export async function readWeightMap(
  sources: readonly Source[],
  cohort: Study,
  options?: LoadOptions,
): Promise<WeightMap> {
  return (await import("./weight-map.js")).readWeightMap(sources, cohort, options);
}

/** Reads the model.json that `correlate` or `decode` froze, alone or among the other files of its folder. */
export async function readModel(sources: readonly Source[]): Promise<FrozenModel> {
  return (await import("./read-model.js")).readModel(sources);
}

/** Reads a new cohort onto the model's features, prepared as the model's own maps were. */
export async function loadCohort(
  model: FrozenModel,
  sources: StudySources,
  options?: LoadOptions,
  context?: RunContext,
): Promise<Study> {
  return (await import("./read-model.js")).loadCohort(model, sources, options, context);
}

/**
 * Tests a frozen region, a decoder or a weight map, unchanged, in a cohort.
 *
 * @example
 * const model = await readModel(await findSources(["results/model.json"]));
 * const { result } = await apply(model, await loadCohort(model, { maps, table }));
 */
export async function apply(
  model: FrozenModel | WeightMap,
  cohort: Study,
  options?: ApplyOptions,
  context?: RunContext,
): Promise<Outcome<ApplyResult>> {
  return (await import("./apply.js")).apply(model, cohort, options, context);
}
