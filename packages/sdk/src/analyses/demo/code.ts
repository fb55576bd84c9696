import type { RunContext } from "../../context.js";
import { readBytes } from "../../formats/bytes.js";
import { type Artefact, textArtefact } from "../../formats/source.js";
import type { Settings } from "../../registry/options.js";
import type { Outcome } from "../../registry/result.js";
import { runAnalysis } from "../../registry/run.js";
import type { CorrelateOutcome } from "../correlate/correlate.js";
import { correlateAnalysis } from "../correlate/descriptor.js";
import type { demoOptions } from "./descriptor.js";
import { commandFor, FOLDER, filesOf, MODEL } from "./files.js";
import type { DemoResult } from "./result.js";
import { truthOf } from "./truth.js";
import { drawPeople, makeWorld } from "./world.js";

export { present } from "./present.js";
export { fields } from "./result.js";

export async function run(
  _: object,
  settings: Settings<typeof demoOptions>,
  context: RunContext,
): Promise<Outcome<DemoResult>> {
  const { people, r, permutations, seed } = settings;
  const world = makeWorld({ r });
  const files = filesOf(world, await drawPeople(world, people, seed, context));
  // Every demo's files have the same names and sizes, so a cache could mistake one study for another.
  const uncached = { ...context, cache: undefined };
  const options = { ...MODEL, permutations, seed };
  const outcome = (await runAnalysis(correlateAnalysis, files, options, uncached)) as CorrelateOutcome;

  const command = commandFor(settings);
  const saved = Object.values(files)
    .flat()
    .map((file): Artefact => ({ name: file.name, bytes: () => readBytes(file) }));
  const note = `This study is simulated. From the folder above this one, repeat its analysis with:\n\n${command}\n`;
  return {
    result: {
      ...outcome.result,
      analysis: "demo",
      settings: { ...settings, ...outcome.result.settings },
      truth: truthOf(world, outcome),
      command,
    },
    maps: outcome.maps,
    artefacts: [...outcome.artefacts, ...saved, textArtefact(`${FOLDER}/README.txt`, () => note)],
  };
}
