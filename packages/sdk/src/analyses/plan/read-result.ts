import { InputError } from "../../errors.js";
import { baseName } from "../../formats/names.js";
import type { Source } from "../../formats/source.js";
import { storedNames } from "../../stored/document.js";
import { reopen } from "../../stored/result.js";
import type { CorrelateResult } from "../correlate/result.js";

/** One file under any name, or the one result in a folder. `plan` checks which analysis made it. */
export async function readResult(files: Source[]): Promise<CorrelateResult> {
  const found = files.length === 1 ? files : files.filter(({ name }) => baseName(name) === storedNames.result);
  if (found.length === 1) return (await reopen(found[0])).result as CorrelateResult;
  throw new InputError("cannot-plan", {
    culprit: "--from",
    problem: `--from holds ${found.length || "no"} files named ${storedNames.result}.`,
    fix: "Give the --out folder of one correlate run.",
  });
}
