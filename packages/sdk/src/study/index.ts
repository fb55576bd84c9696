import type { RunContext } from "../context.js";
import type { LoadOptions, StudySources } from "./load.js";
import type { Study } from "./study.js";

export { createStudy, type StudyArrays } from "./from-arrays.js";
export type { LoadOptions, StudySources };

/** Reads one map per person and a table, pairs them by id, and keeps the features that everyone has. */
export const loadStudy = async (sources: StudySources, options?: LoadOptions, context?: RunContext): Promise<Study> =>
  (await import("./load.js")).loadStudy(sources, options, context);
