import type { Settings } from "../../registry/options.js";
import type { planOptions } from "./descriptor.js";
import { plan } from "./plan.js";

export { present } from "./present.js";
export { fields } from "./result.js";

export const run = async (_sources: object, settings: Settings<typeof planOptions>) => plan(settings);
