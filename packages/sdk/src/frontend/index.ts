// What the terminal, the site and the API share, beyond the registry. Whatever is heavy loads when it is first used.
import type { Source } from "../formats/source.js";
import type { HeldFiles } from "./held/held-files.js";

export { type Allowance, withAllowance } from "../formats/allowance.js";
export { plainText } from "../report/text.js";
export type { RollCall } from "../study/roll-call.js";
export { countOf, formatBytes, formatCount, formatR, listOf } from "../wording.js";
export type { ColumnSummary } from "./columns.js";
export { commandOf, negated, quote } from "./command.js";
export { isKeyField, offeredFor, tablesOf } from "./forms.js";
export type { FileChoice, HeldFiles } from "./held/held-files.js";
export { likePatterns } from "./like-patterns.js";
export { estimateWithin, rollCallOf } from "./preview.js";
export { resultFiles, zipOf } from "./result-files.js";
export { inputsOf, type Presentable, runToPresent } from "./run.js";
export { withSiblings } from "./siblings.js";
export { advance, duration, type StageState, shareDone, throttled, timeLeft } from "./stages.js";

/** Gathers files that lie on no disk, so that paths and globs can name them and their roles can be guessed. */
export const holdFiles = async (files: Source[]): Promise<HeldFiles> =>
  (await import("./held/held-files.js")).HeldFiles.of(files);
