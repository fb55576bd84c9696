import type { Progress } from "@truer/sdk";

export interface Finished {
  /** The result, as result.json has it. */
  json: string;
  /** The report: one page with nothing to fetch. */
  html: string;
  seconds: number;
}

export type FromWorker = { progress: Progress } | { finished: Finished } | { failure: string };
