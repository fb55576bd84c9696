import type { Analysis } from "../registry/analysis.js";
import { correlateAnalysis } from "./correlate/descriptor.js";
import { inspectAnalysis } from "./inspect/descriptor.js";

/** Every analysis. Each entry is light: its code is imported when it is run. */
export const analyses: readonly Analysis[] = [correlateAnalysis, inspectAnalysis];
