import type { RunContext } from "../../context.js";
import { InputError } from "../../errors.js";
import type { Sources } from "../../registry/analysis.js";
import { flagOf, givenIn, missingOption, pickSettings, type Settings } from "../../registry/options.js";
import type { Outcome } from "../../registry/result.js";
import type { RollCall } from "../../study/roll-call.js";
import { type reliabilityInputs, type reliabilityOptions, trialOptions } from "./descriptor.js";
import { reliabilityOfColumns, rollCallOfColumns } from "./from-columns.js";
import { FOR_SCANS } from "./patterns/specs.js";
import type { ReliabilityResult } from "./result.js";
import { arrangeTrials } from "./trials/arrange.js";
import { reliabilityOfLabelled } from "./trials/from-trials.js";
import { readTrials } from "./trials/read.js";
import { rollCallOfTrials } from "./trials/roll-call.js";

export { present } from "./present/index.js";
export { fields } from "./result.js";

type Given = Sources<typeof reliabilityInputs>;
type Chosen = Settings<typeof reliabilityOptions>;

const FOR_TRIALS = ["trials", "value", "session", "sessions", "condition", "contrast", "score"] as const;
const FOR_MAPS = ["test", "retest", "mask", "mesh", "atlas", "roi", "smooth", "features", "minPeople"] as const;

/** The kind of data that is given. Flags of two kinds together would leave some of them unheeded. */
function kindOf(sources: Given, settings: Chosen) {
  if (sources.bold?.length || sources.patterns?.length) return "patterns";
  const isGiven = givenIn(sources, settings);
  const kinds = Object.entries({
    trials: FOR_TRIALS,
    maps: FOR_MAPS,
    columns: ["columns"],
    items: ["items", "reverse"],
    scans: FOR_SCANS,
  });
  const [first, second] = kinds.flatMap(([kind, names]) => {
    const flag = names.find(isGiven);
    return flag ? [{ kind, flag: flagOf(flag) }] : [];
  });
  if (second) {
    throw new InputError("mixed-inputs", {
      culprit: second.flag,
      problem: `${first.flag} and ${second.flag} belong to different kinds of data.`,
      fix: "Run reliability once for each: trials, test and retest maps, scans, --columns or --items.",
    });
  }
  if (first?.kind === "scans") throw missingOption("bold", `The runs that ${first.flag} is for`);
  if (first?.kind === "maps" || (first && (sources.trials?.length || sources.table?.length))) return first.kind;
  throw new InputError("missing-option", {
    culprit: "--trials",
    problem: sources.table?.length ? "No column of the table is named as the measure." : "No data are given.",
    fix: "Give --trials FILE --value COLUMN, or --table FILE --columns FIRST,SECOND, or --test MAPS --retest MAPS, or --bold RUNS --atlas FILE.",
  });
}

function readTrialTables({ trials = [], table = [] }: Given, settings: Chosen) {
  if (trials.length && table.length && !settings.score) {
    const problem = "--table is given beside --trials, but no column of it is named.";
    throw new InputError("missing-option", { culprit: "--score", problem, fix: "Name the score with --score." });
  }
  return trials.length ? readTrials(trials, table, settings) : readTrials(table, undefined, settings);
}

export async function rollCall(sources: Given, settings: Chosen): Promise<RollCall> {
  const kind = kindOf(sources, settings);
  if (kind === "patterns") return (await import("./patterns/read.js")).rollCallOfPatternFiles(sources, settings);
  if (kind === "maps") return (await import("./maps/read.js")).rollCallOfMaps(sources, settings);
  if (kind !== "trials") return rollCallOfColumns(sources.table ?? [], settings);
  const { labels, regions, warnings } = await readTrialTables(sources, settings);
  return rollCallOfTrials(arrangeTrials(labels, settings, regions), warnings);
}

export async function run(sources: Given, settings: Chosen, context: RunContext): Promise<Outcome<ReliabilityResult>> {
  const kind = kindOf(sources, settings);
  if (kind === "patterns")
    return (await import("./patterns/read.js")).reliabilityOfPatternFiles(sources, settings, context);
  if (kind === "maps") return (await import("./maps/read.js")).reliabilityOfMapFiles(sources, settings, context);
  if (kind !== "trials") return reliabilityOfColumns(sources.table ?? [], settings);
  const read = await readTrialTables(sources, settings);
  const outcome = await reliabilityOfLabelled(
    read.labels,
    read,
    pickSettings(trialOptions, settings),
    context,
    read.warnings,
  );
  const { subject, session, condition } = read.labels;
  Object.assign(outcome.result.settings, { subject: subject.name, session: session?.name, condition: condition?.name });
  return outcome;
}
