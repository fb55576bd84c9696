import type { RunContext } from "../context.js";
import type { Warning } from "../errors.js";
import type { Artefact } from "../formats/source.js";
import type { MapSet } from "../study/study.js";
import { version } from "../version.js";
import * as schema from "./schema.js";

/** Raised, with a migration, whenever a stored result would no longer open as it is. */
export const RESULT_FORMAT = 1;

/** What every result carries. Only `timing` may differ between two runs. */
export interface Envelope<S = Record<string, unknown>> {
  analysis: string;
  formatVersion: number;
  version: string;
  settings: S;
  warnings: Warning[];
  timing: {
    readS: number;
    computeS: number;
    threads?: number;
    /** The memory that the run had to keep within, if any. */
    budgetBytes?: number;
    paths?: Record<string, string[]>;
    /** How many were merged. */
    shards?: number;
    /** After a resumption or a merge: each stage's items that were read back, and those that this process computed. */
    stages?: { stage: string; reused: number; computed: number }[];
  };
}

/** A result, with what is too large to go in it. */
export interface Outcome<R extends Envelope<object> = Envelope<object>> {
  result: R;
  maps?: MapSet;
  artefacts: Artefact[];
}

/** Starts the clock. The function it returns stamps the envelope once the work is done. */
export function startResult(analysis: string, { threads }: RunContext = {}) {
  const started = performance.now();
  return <S>(settings: S, warnings: Warning[]): Envelope<S> => ({
    analysis,
    formatVersion: RESULT_FORMAT,
    version,
    settings,
    warnings,
    timing: { readS: 0, computeS: (performance.now() - started) / 1000, threads },
  });
}

/** The JSON Schema of a whole result, given the analysis's own fields. */
export const resultSchema = (fields: schema.Fields): Record<string, unknown> =>
  schema.object({
    ...fields,
    analysis: schema.text(),
    formatVersion: schema.number(),
    version: schema.text("The version of truer that made it"),
    settings: schema.object({}, "Every option, with its default resolved"),
    warnings: schema.list(schema.object({ code: schema.text(), message: schema.text() })),
    timing: schema.object({ readS: schema.number(), computeS: schema.number() }),
  }).json;
