// Leads analyses away from the page's thread. The SDK starts more workers from here for the heavy stages.

import { InputError } from "@truer/sdk";
import { throttled } from "@truer/sdk/frontend";
import { methods, setPicked } from "./methods";
import type { Fault, FromWorker, ToWorker } from "./protocol";

const PROGRESS_EVERY_MS = 100;

const tell = (message: FromWorker) => postMessage(message);

const reporter = () =>
  throttled(({ stage, done, total }) => tell({ progress: { stage, done, total } }), PROGRESS_EVERY_MS);

const faultOf = (error: unknown): Fault =>
  error instanceof InputError
    ? { code: error.code, culprit: error.culprit, problem: error.problem, fix: error.fix }
    : {
        code: "internal",
        problem: `Something went wrong inside truer: ${error instanceof Error ? error.message : error}`,
        fix: "Try the same analysis from the command line, and please report it.",
      };

let running = new AbortController();

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  if ("picked" in data) return setPicked(data.picked);
  if ("cancel" in data) return running.abort();
  running = new AbortController();
  const { signal } = running;
  try {
    tell({ value: await methods[data.method](data.request as never, { signal, onProgress: reporter() }) });
  } catch (error) {
    tell(signal.aborted ? { cancelled: true } : { fault: faultOf(error) });
  }
};
