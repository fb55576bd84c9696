import type { RunContext } from "../../context.js";
import type { Sources } from "../../registry/analysis.js";
import type { Options } from "../../registry/options.js";
import type { Outcome } from "../../registry/result.js";
import { runAnalysis } from "../../registry/run.js";
import { extractAnalysis, type extractInputs, type extractOptions } from "./descriptor.js";
import type { ExtractResult } from "./result.js";

export type { ExtractResult };
export type ExtractSources = Sources<typeof extractInputs>;
export type ExtractOptions = Options<typeof extractOptions>;

/**
 * From preprocessed runs and their events to contrast maps and trial patterns. The maps are the outcome's artefacts,
 * and those beyond `keep` megabytes are made again from the sources when asked for, so ask for them in order.
 *
 * @example
 * const { result, artefacts } = await extract({ bold, events, mask }, { contrast: ["face", "house"] });
 */
export const extract = (sources: ExtractSources, options: ExtractOptions = {}, context?: RunContext) =>
  runAnalysis(extractAnalysis, sources, options, context) as Promise<Outcome<ExtractResult>>;
