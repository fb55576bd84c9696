import type { Sources } from "../../registry/analysis.js";
import type { Settings } from "../../registry/options.js";
import type { planInputs, planOptions } from "./descriptor.js";
import { plan } from "./plan.js";

export { present } from "./present.js";
export { fields } from "./result.js";

export async function run({ from }: Sources<typeof planInputs>, settings: Settings<typeof planOptions>) {
  return plan({
    ...settings,
    from: from?.length ? await (await import("./read-result.js")).readResult(from) : undefined,
  });
}
