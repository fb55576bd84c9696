// Leads the analysis away from the page's thread. The SDK starts more workers from here for the heavy stages.
import { demoAnalysis, InputError, runAnalysis } from "@truer/sdk";
import { reportHtml } from "@truer/sdk/report";
import type { FromWorker } from "./messages";

const tell = (message: FromWorker) => postMessage(message);

self.onmessage = async ({ data: options }) => {
  try {
    const started = performance.now();
    const { result, maps } = await runAnalysis(demoAnalysis, {}, options, {
      onProgress: ({ stage, done, total }) => tell({ progress: { stage, done, total } }),
    });
    const seconds = (performance.now() - started) / 1000;
    tell({ progress: { stage: "Drawing the report", done: 1, total: 1 } });
    const { present } = await demoAnalysis.load();
    const html = await reportHtml(present(result, maps), result);
    tell({ finished: { json: JSON.stringify(result, null, 2), html, seconds } });
  } catch (error) {
    tell({ failure: error instanceof InputError ? error.message : `The analysis failed: ${error}` });
  }
};
