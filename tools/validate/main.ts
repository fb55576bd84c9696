import { checksTable } from "../common/markdown.js";
import { readCommandLine, refuse, runEach } from "../common/runner.js";
import { type Suite, Validation } from "./suite.js";

const { flags, folders } = readCommandLine("scale");
const scale = Number(flags.scale ?? 1);
if (!(scale > 0 && scale <= 1)) refuse("--scale must be above 0 and at most 1.");

console.log("# Validation\n");
if (scale < 1) console.log(`A quick look: ${scale} of the simulations, with wider bands. Do not quote it.\n`);
const validation = new Validation(folders, scale);
await runEach(new URL("suites/", import.meta.url), flags.only, validation, async function* (suite: Suite) {
  for await (const { title, checks } of await suite.run(validation)) {
    console.log(`### ${title}\n\n${checksTable(checks)}\n`);
    yield* checks;
  }
});
