import type { Runtime } from "../engine/task.js";

export const runtime: Runtime = {
  cores: () => navigator.hardwareConcurrency,
  loadKernel: () => WebAssembly.compileStreaming(fetch(new URL("./kernel.wasm", import.meta.url))),
  spawn() {
    const worker = new Worker(new URL("../worker.js", import.meta.url), { type: "module" });
    return {
      post: (message) => worker.postMessage(message),
      listen(listener) {
        worker.onmessage = ({ data }) => listener(data);
        worker.onerror = ({ message }) => listener({ failure: message ?? "A worker could not start." });
      },
      hold() {},
      stop: () => worker.terminate(),
    };
  },
  serve(handle) {
    self.onmessage = ({ data }) => handle(data, (answer) => postMessage(answer));
  },
};
