// Everything that a file in suites/ needs.
import type { Check } from "../common/checks.js";
import { type Folders, Workbench } from "../common/workbench.js";
import { type FalseAlarmOptions, falseAlarms, type NullStudy } from "./false-alarms.js";

export { atLeast, atMost, type Check, percent, recorded, within } from "../common/checks.js";
export { truer } from "../common/process.js";

export interface CheckTable {
  title: string;
  checks: Check[];
}

export interface Suite {
  description: string;
  /** Tables that are yielded are printed as they come. */
  run(validation: Validation): AsyncIterable<CheckTable> | Promise<CheckTable[]>;
}

export class Validation extends Workbench {
  constructor(
    folders: Folders,
    readonly scale: number,
  ) {
    super(folders);
  }

  /** How many of `count` simulations to run at this scale. */
  count(count: number): number {
    return Math.max(1, Math.round(count * this.scale));
  }

  /** A Monte Carlo tolerance set for the full count, widened for the share that is run. */
  tolerance(full: number): number {
    return full / Math.sqrt(this.scale);
  }

  falseAlarms(name: string, study: NullStudy, options: FalseAlarmOptions = {}): Promise<Check[]> {
    return falseAlarms(name, study, options, (count) => this.count(count));
  }
}
