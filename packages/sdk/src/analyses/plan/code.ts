import type { Sources } from "../../registry/analysis.js";
import type { Settings } from "../../registry/options.js";
import type { CorrelateResult } from "../correlate/result.js";
import type { planInputs, planOptions } from "./descriptor.js";
import { plan } from "./plan.js";

export { present } from "./present.js";
export { fields } from "./result.js";

export async function run({ from: [file] = [] }: Sources<typeof planInputs>, settings: Settings<typeof planOptions>) {
  const earlier = file && (await (await import("../../stored/result.js")).reopen(file));
  return plan({ ...settings, from: earlier?.result as CorrelateResult | undefined });
}
