import type { RunContext } from "../../context.js";
import type { Options } from "../../registry/options.js";
import type { Outcome } from "../../registry/result.js";
import { runAnalysis } from "../../registry/run.js";
import { demoAnalysis, type demoOptions } from "./descriptor.js";
import type { DemoResult } from "./result.js";

export type { DemoResult };
export { demoAnalysis };

/** Simulates a study, analyses its files as `correlate` would, and adds the population's true correlations. */
export const demo = (options: Options<typeof demoOptions> = {}, context?: RunContext) =>
  runAnalysis(demoAnalysis, {}, options, context) as Promise<Outcome<DemoResult>>;
