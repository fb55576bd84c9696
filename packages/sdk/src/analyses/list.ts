import type { Analysis } from "../registry/analysis.js";

/** Every analysis. Each entry is light: its code is imported when it is run. */
export const analyses: readonly Analysis[] = [];
