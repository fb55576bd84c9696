import type { Analysis } from "../registry/analysis.js";
import { applyAnalysis } from "./apply/descriptor.js";
import { auditAnalysis } from "./audit/descriptor.js";
import { clustsimAnalysis } from "./clustsim/descriptor.js";
import { correlateAnalysis } from "./correlate/descriptor.js";
import { decodeAnalysis } from "./decode/descriptor.js";
import { demoAnalysis } from "./demo/descriptor.js";
import { extractAnalysis } from "./extract/descriptor.js";
import { inspectAnalysis } from "./inspect/descriptor.js";
import { planAnalysis } from "./plan/descriptor.js";
import { reliabilityAnalysis } from "./reliability/descriptor.js";
import { replicateAnalysis } from "./replicate/descriptor.js";
import { rsaAnalysis } from "./rsa/descriptor.js";
import { simulateAnalysis } from "./simulate/descriptor.js";

/** Every analysis. Each entry is light: its code is imported when it is run. */
export const analyses: readonly Analysis[] = [
  correlateAnalysis,
  applyAnalysis,
  planAnalysis,
  auditAnalysis,
  clustsimAnalysis,
  replicateAnalysis,
  simulateAnalysis,
  inspectAnalysis,
  reliabilityAnalysis,
  extractAnalysis,
  rsaAnalysis,
  decodeAnalysis,
  demoAnalysis,
];
