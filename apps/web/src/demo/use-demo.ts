import { useEffect, useState } from "react";
import type { FromWorker } from "./messages";

/** Runs the demo in a worker each time that `options` is a new object. Without options, it stops. */
export function useDemo(options?: object): FromWorker | undefined {
  const [state, setState] = useState<FromWorker>();
  useEffect(() => {
    setState(options && { progress: { stage: "Starting", done: 0, total: 1 } });
    if (!options) return;
    const worker = new Worker(new URL("./demo.worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      setState(data);
      if (!("progress" in data)) worker.terminate();
    };
    worker.onerror = () => setState({ failure: "The analysis could not start. Reload the page and try again." });
    worker.postMessage(options);
    // This also ends the workers that it started.
    return () => worker.terminate();
  }, [options]);
  return state;
}
