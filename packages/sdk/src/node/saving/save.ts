import { realpathSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import type { RunContext } from "../../context.js";
import { type Artefact, textArtefact } from "../../formats/source.js";
import { reportArtefacts } from "../../report/index.js";
import { jsonText, storedNames } from "../../stored/document.js";
import { storedArtefacts } from "../../stored/result.js";
import type { Run } from "../job.js";
import { filesOf, specOf } from "../spec-file.js";
import { asOutError, inputAmong, obstacleIn, unusableOut } from "./check.js";
import { commit, finishPending } from "./commit.js";
import { readManifest, statusOf, survey } from "./manifest.js";
import { Staging } from "./staging.js";

export interface Saved {
  folder: string;
  /** Relative paths of everything that was written. */
  files: string[];
}

/** Compression and the disk work beside the main thread, so a few files at a time are quicker than one. */
const AT_ONCE = 4;

async function stage(staging: Staging, artefacts: Artefact[], { signal, onProgress }: RunContext): Promise<void> {
  const waiting = artefacts.values();
  let done = 0;
  const write = async () => {
    for (const artefact of waiting) {
      signal?.throwIfAborted();
      await staging.add(artefact);
      onProgress?.({ stage: "Writing files", done: ++done, total: artefacts.length });
    }
  };
  // All must have stopped writing before a failure clears the folder away.
  for (const outcome of await Promise.allSettled(Array.from({ length: AT_ONCE }, write))) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
}

async function artefactsOf(run: Run): Promise<Artefact[]> {
  const report = await reportArtefacts(run.present(), run.result, { background: run.background });
  return [...storedArtefacts(run), ...run.artefacts, ...report];
}

function spareFolder(out: string): string {
  let number = 1;
  while (statusOf(join(out, `truer-${number}`))) number++;
  return join(out, `truer-${number}`);
}

/** Commits, unless that would cost the user a file. Then it says why. */
async function replaceResult(out: string, staging: Staging, inputPaths: string[]): Promise<string | undefined> {
  for (;;) {
    await finishPending(out);
    const manifest = readManifest(out);
    const found = await survey(out, staging.manifest.keys());
    const obstacle = obstacleIn(out, found) ?? inputAmong(out, found.own, inputPaths);
    if (obstacle || commit(out, staging.path, found.own, manifest)) return obstacle;
  }
}

export async function saveRun(run: Run, out: string, context: RunContext = {}): Promise<Saved> {
  let staging: Staging | undefined;
  const specFor = async (folder: string) => {
    const text = jsonText(await specOf(run, folder));
    return textArtefact(storedNames.spec, () => text);
  };
  try {
    context.onProgress?.({ stage: "Writing files", done: 0, total: 1 });
    const artefacts = await artefactsOf(run);
    staging = new Staging(out);
    await stage(staging, [await specFor(realpathSync(out)), ...artefacts], context);
    await staging.seal();
    context.signal?.throwIfAborted();
    const inputPaths = filesOf(run).map(({ entry }) => entry.path);
    const obstacle = await replaceResult(out, staging, inputPaths);
    if (!obstacle) return { folder: out, files: [...staging.manifest.keys()].sort() };

    // The run may have taken hours, so its result is kept.
    const spare = spareFolder(out);
    await staging.add(await specFor(join(realpathSync(out), basename(spare))), "w");
    await staging.seal();
    renameSync(staging.path, spare);
    throw unusableOut(out, obstacle, `Nothing there was changed: the new result is in ${spare} instead.`);
  } catch (error) {
    throw asOutError(out, error);
  } finally {
    staging?.close();
  }
}
