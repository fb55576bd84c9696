import type { RunContext } from "../../../context.js";
import { InputError, warningsOf } from "../../../errors.js";
import { baseName, stemOf } from "../../../formats/names.js";
import type { Sources } from "../../../registry/analysis.js";
import { flagOf, givenIn, type Settings } from "../../../registry/options.js";
import { parcelsOf } from "../../../study/atlas.js";
import { resolveRoi, roiGiven } from "../../../study/roi.js";
import { firstIntegers } from "../../../study/rows.js";
import type { reliabilityInputs, reliabilityOptions } from "../descriptor.js";
import { comparePatterns, rollCallOfPatterns } from "./compare.js";
import { patternsOfScans } from "./from-scans.js";
import { patternsOfTables } from "./from-tables.js";
import { FOR_SCANS } from "./specs.js";

type Given = Sources<typeof reliabilityInputs>;
type Chosen = Settings<typeof reliabilityOptions>;

const FOR_OTHERS = "trials table value score test retest ids smooth features minPeople columns items reverse".split(
  " ",
);

async function readPatterns(sources: Given, settings: Chosen, context: RunContext) {
  const { patterns = [] } = sources;
  const isGiven = givenIn(sources, settings);
  const unheeded = [...FOR_OTHERS, ...(patterns.length ? FOR_SCANS : [])].find(isGiven);
  if (unheeded) {
    const problem = `${flagOf(unheeded)} does not apply with ${patterns.length ? "--patterns" : "--bold"}.`;
    throw new InputError("mixed-inputs", { culprit: flagOf(unheeded), problem, fix: "Leave it out." });
  }
  const roi = roiGiven(sources, settings);
  const mask = sources.mask?.length ? sources.mask : sources.roi;
  if (!roi && !mask?.length && !sources.atlas?.length) {
    const fix = "Give --atlas for every parcel, or --roi for one region.";
    throw new InputError("missing-option", { culprit: "--atlas", problem: "No parcels are given.", fix });
  }
  const { atlas, ...study } = await (patterns.length
    ? patternsOfTables(patterns, { ...sources, mask }, settings)
    : patternsOfScans({ ...sources, mask }, settings, context));
  const whole = () => ({
    name: baseName(stemOf(mask?.[0].name ?? "")),
    features: firstIntegers(study.space.elements.length),
  });
  const parcels = roi ? [await resolveRoi(roi, study.space, atlas, settings)] : atlas ? parcelsOf(atlas) : [whole()];
  const halves = warningsOf({
    "one-session":
      settings.session?.toLowerCase() === "run" &&
      "Sets of runs are compared, and not separate days. That misses what changes between days, and usually gives a higher figure.",
  });
  return { ...study, parcels, warnings: [...study.warnings, ...halves] };
}

export const rollCallOfPatternFiles = async (sources: Given, settings: Chosen) =>
  rollCallOfPatterns(await readPatterns(sources, settings, {}), settings);

export const reliabilityOfPatternFiles = async (sources: Given, settings: Chosen, context: RunContext) =>
  comparePatterns(await readPatterns(sources, settings, context), settings, context);
