import { readSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { parentPort, Worker } from "node:worker_threads";
import type { FromWorker, Runtime } from "../engine/task.js";
import { coresOf, thisHost } from "../node/machine.js";

/** By default each worker reserves half a gigabyte of addresses for compiled JavaScript, which `ulimit -v` counts. */
const WORKER_LIMITS = { codeRangeSizeMb: 64 };

let cores: number | undefined;

export const runtime: Runtime = {
  cores() {
    cores ??= coresOf(thisHost());
    return cores;
  },
  loadKernel: async () => WebAssembly.compile(await readFile(new URL("./kernel.wasm", import.meta.url))),
  // V8 copies shared memory a word at a time. Filling a Buffer is a plain memcpy, and nearly twice as fast.
  setterOf(out) {
    const bytes = Buffer.from(out.buffer, out.byteOffset, out.byteLength);
    return ({ buffer, byteOffset, byteLength }, at) =>
      void bytes.fill(new Uint8Array(buffer, byteOffset, byteLength), 4 * at, 4 * at + byteLength);
  },
  readStored(handle, bytes, position) {
    for (let filled = 0, read = 0; filled < bytes.length; filled += read) {
      read = readSync(handle, bytes, filled, bytes.length - filled, position + filled);
      if (!read) throw new Error("The stored maps end too soon. Run truer cache clear, and then this command again.");
    }
  },
  spawn() {
    // The parent's flags, such as --input-type, can stop a worker from starting.
    const worker = new Worker(new URL("../worker.js", import.meta.url), {
      execArgv: [],
      resourceLimits: WORKER_LIMITS,
    });
    let listener = (_: FromWorker) => {};
    worker.on("message", (message) => listener(message));
    worker.on("error", (error) => listener({ failure: String(error) }));
    worker.on("exit", (code) => listener({ failure: `A worker stopped with code ${code}.` }));
    return {
      post: (message) => worker.postMessage(message),
      listen: (next) => {
        listener = next;
      },
      hold: (held) => (held ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  },
  serve(handle) {
    parentPort?.on("message", (message) => handle(message, (answer) => parentPort?.postMessage(answer)));
  },
};
