import type { RunContext } from "../../context.js";
import { InputError } from "../../errors.js";
import { primarySources } from "../../formats/companions.js";
import type { Sources } from "../../registry/analysis.js";
import { type Outcome, startResult } from "../../registry/result.js";
import type { MapSet } from "../../study/study.js";
import { countOf } from "../../wording.js";
import type { inspectInputs } from "./descriptor.js";
import type { Findings } from "./of-file.js";
import type { InspectResult, InspectSettings } from "./result.js";

export { present } from "./present.js";
export { inspectFields as fields } from "./result.js";

type Inputs = Sources<typeof inspectInputs>;

async function examine(
  sources: Inputs,
  settings: InspectSettings,
  context: RunContext,
): Promise<Findings & { maps?: MapSet }> {
  const { file = [], table = [], ...rest } = sources;
  const maps = [...file, ...(sources.maps ?? [])];
  if (table.length && (maps.length || settings.fileColumn)) {
    const { inspectStudy } = await import("./of-study.js");
    return inspectStudy({ ...rest, table, maps }, settings, context);
  }
  const files = primarySources(maps.length ? maps : table);
  if (files.length !== 1) {
    throw new InputError("bad-input", {
      culprit: "FILE",
      problem: files.length ? `There are ${countOf(files.length, "file")} to inspect.` : "There is nothing to inspect.",
      fix: "Give one file, or a whole study with --maps and --table.",
    });
  }
  const { inspectFile } = await import("./of-file.js");
  return inspectFile(files[0], settings);
}

export async function run(
  sources: Inputs,
  settings: InspectSettings,
  context: RunContext,
): Promise<Outcome<InspectResult>> {
  const { description, warnings, maps } = await examine(sources, settings, context);
  const envelope = startResult("inspect", context)(settings, warnings);
  return { result: { ...description, ...envelope }, maps, artefacts: [] };
}
