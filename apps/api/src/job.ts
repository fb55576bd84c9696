import { analyses, type Progress } from "@truer/sdk";
import { resultFiles, runToPresent, throttled, withAllowance, zipOf } from "@truer/sdk/frontend";
import { checkCost } from "./cost.js";
import { readForm } from "./form.js";
import { type Limits, MB } from "./limits.js";
import type { Wanted } from "./respond.js";

/** A request as plain data, which can cross to another thread. */
export interface Order {
  name: string;
  body: Uint8Array<ArrayBuffer>;
  contentType: string;
  wanted: Wanted;
  limits: Limits;
}

export type JobEvent =
  | { type: "accepted"; memoryBytes: number }
  | { type: "progress"; progress: Pick<Progress, "stage" | "done" | "total"> }
  | { type: "result"; json: string }
  | { type: "zip"; bytes: Uint8Array<ArrayBuffer> };

/** The job waits for the promise of a zip event, so a slow reader holds up no memory. */
export type Emit = (event: JobEvent) => Promise<void> | void;
export type Runner = (order: Order, emit: Emit, signal?: AbortSignal) => Promise<void>;

/** Most of it is the figure that is being turned into a PNG. */
const ZIP_BYTES = 32 * MB;
const PROGRESS_MS = 100;
const PIECE_BYTES = 1 << 18;

const progressTo = (emit: Emit) =>
  throttled(({ stage, done, total }) => emit({ type: "progress", progress: { stage, done, total } }), PROGRESS_MS);

export const runJob: Runner = async ({ name, body, contentType, wanted, limits }, emit, signal) => {
  const [analysis] = analyses.filter((each) => each.name === name);
  const { sources, options } = readForm(analysis, body, contentType, limits);
  await withAllowance(limits, async () => {
    const besideBytes = body.length + (wanted.zip ? ZIP_BYTES : 0);
    const { threads, batchBytes, memoryBytes } = await checkCost(analysis, sources, options, besideBytes, limits);
    emit({ type: "accepted", memoryBytes: besideBytes + memoryBytes });
    const context = { threads, batchBytes, signal, onProgress: wanted.events ? progressTo(emit) : undefined };
    const run = await runToPresent(analysis, sources, options, context);
    emit({ type: "result", json: JSON.stringify(run.result) });
    if (!wanted.zip) return;
    for await (const chunk of zipOf(await resultFiles(run), context)) {
      for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
        signal?.throwIfAborted();
        await emit({ type: "zip", bytes: new Uint8Array(chunk.subarray(at, at + PIECE_BYTES)) });
      }
    }
  });
};
