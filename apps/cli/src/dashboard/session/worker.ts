// The session runs here, so that nothing it does can keep the dashboard from answering a key.

import { parentPort } from "node:worker_threads";
import { InputError } from "@truer/sdk";
import { throttled } from "@truer/sdk/frontend";
import type { Reply, Request } from "./messages.js";
import { createSession } from "./session.js";

const REPORT_EVERY_MS = 50;

const session = createSession();
const running = new Map<number, AbortController>();
const reply = (message: Reply) => parentPort?.postMessage(message);

parentPort?.on("message", async (request: Request) => {
  const { id } = request;
  if ("abort" in request) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const context = {
      signal: controller.signal,
      onProgress: throttled((progress) => reply({ id, progress }), REPORT_EVERY_MS),
    };
    reply({ id, answer: await session[request.method](request.input as never, context) });
  } catch (error) {
    if (error instanceof InputError) reply({ id, fault: { ...error } });
    else reply({ id, failure: error instanceof Error ? error.message : String(error) });
  } finally {
    running.delete(id);
  }
});
