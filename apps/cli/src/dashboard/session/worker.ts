// The session runs here, so that nothing it does can keep the dashboard from answering a key.
import { parentPort } from "node:worker_threads";
import { InputError, type Progress } from "@truer/sdk";
import type { Reply, Request } from "./messages.js";
import { createSession } from "./session.js";

const REPORT_EVERY_MS = 50;

const session = createSession();
const running = new Map<number, AbortController>();
const reply = (message: Reply) => parentPort?.postMessage(message);

function reporter(id: number) {
  let last = { stage: "", at: 0 };
  return (progress: Progress) => {
    const now = { stage: progress.stage, at: Date.now() };
    if (now.stage === last.stage && now.at - last.at < REPORT_EVERY_MS && progress.done < progress.total) return;
    last = now;
    reply({ id, progress });
  };
}

parentPort?.on("message", async (request: Request) => {
  const { id } = request;
  if ("abort" in request) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const context = { signal: controller.signal, onProgress: reporter(id) };
    reply({ id, answer: await session[request.method](request.input as never, context) });
  } catch (error) {
    if (error instanceof InputError) reply({ id, fault: { ...error } });
    else reply({ id, failure: error instanceof Error ? error.message : String(error) });
  } finally {
    running.delete(id);
  }
});
