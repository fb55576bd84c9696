import type { Runtime } from "../engine/task.js";
import kernel from "./kernel.wasm";

export const runtime: Runtime = { cores: () => 1, loadKernel: async () => kernel };
