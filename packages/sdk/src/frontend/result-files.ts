import type { RunContext } from "../context.js";
import type { Artefact } from "../formats/source.js";
import type { Presentable } from "./run.js";

/** The files that --out writes, but for the spec, which depends on where the inputs lie. */
export async function resultFiles(run: Presentable): Promise<Artefact[]> {
  const [{ storedArtefacts }, { reportArtefacts }] = await Promise.all([
    import("../stored/result.js"),
    import("../report/index.js"),
  ]);
  const report = await reportArtefacts(run.present(), run.result, { background: run.background });
  return [...storedArtefacts(run), ...run.artefacts, ...report];
}

/** The bytes of a zip. Only a few files at a time are made and held. */
export async function* zipOf(artefacts: Artefact[], context: RunContext = {}): AsyncGenerator<Uint8Array> {
  yield* (await import("../stored/archive.js")).zipChunks(artefacts, context);
}
