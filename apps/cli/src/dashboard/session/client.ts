import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { InputError } from "@truer/sdk";
import type { Reply, Request } from "./messages.js";
import type { CallContext, Session } from "./session.js";

/** A save that is told to stop gets this long to tidy up, or to finish putting its files in place. */
const SAVE_GRACE_MS = 3000;

/** A session in a worker thread. */
export function startSession(): { session: Session; stop(): Promise<void> } {
  let worker: Worker | undefined;
  let lastId = 0;
  let saving: Promise<unknown> | undefined;
  const listeners = new Map<number, (reply: Reply) => void>();
  const send = (request: Request) => worker?.postMessage(request);

  function start(): Worker {
    const started = new Worker(new URL("./session-worker.js", import.meta.url), { execArgv: [] });
    started.on("message", (reply: Reply) => listeners.get(reply.id)?.(reply));
    return started.on("error", (error) => {
      worker = undefined;
      for (const [id, listener] of listeners) listener({ id, failure: error.message });
    });
  }

  const call =
    <M extends keyof Session>(method: M) =>
    (input: unknown, { signal, onProgress }: CallContext = {}) => {
      const id = ++lastId;
      worker ??= start();
      signal?.addEventListener("abort", () => send({ id, abort: true }));
      const answer = new Promise((resolve, reject) => {
        listeners.set(id, (reply) => {
          if ("progress" in reply) return onProgress?.(reply.progress);
          listeners.delete(id);
          if ("answer" in reply) resolve(reply.answer);
          else reject("fault" in reply ? new InputError(reply.fault.code, reply.fault) : new Error(reply.failure));
        });
      });
      send({ id, method, input });
      if (method === "save") saving = answer.catch(() => {});
      return answer as ReturnType<Session[M]>;
    };

  return {
    session: {
      run: call("run"),
      match: call("match"),
      save: call("save"),
      open: call("open"),
      columns: call("columns"),
      find: call("find"),
    },
    async stop() {
      for (const id of listeners.keys()) send({ id, abort: true });
      await Promise.race([saving, setTimeout(SAVE_GRACE_MS, undefined, { ref: false })]);
      await worker?.terminate();
    },
  };
}
