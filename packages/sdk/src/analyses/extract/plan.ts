// What will be made of each run, and what cannot be. No image is read here.

import { groupBy, sumOf } from "../../collections.js";
import { InputError, type Warning, warningsOf } from "../../errors.js";
import { quoted } from "../../formats/tables/cells.js";
import type { Dropped } from "../../study/study.js";
import { countOf, formatCount, listOf } from "../../wording.js";
import type { ScanSettings } from "./descriptor.js";
import { type Contrast, describeContrast } from "./model/contrasts.js";
import { designOf, type TaskModel } from "./model/design.js";
import { type LostTrials, type Trial, trialsOf, type Window } from "./model/windows.js";
import { USUAL_MAX_MOTION_MM } from "./reading/confounds.js";
import type { Scan } from "./reading/open-scans.js";
import type { Preparation } from "./result.js";

export interface PlannedRun {
  scan: Scan;
  trials: Trial[];
  lost: LostTrials;
  estimable: Contrast[];
  tangled: Contrast[];
}

const visitKey = ({ person, session }: Pick<Scan, "person" | "session">): string => `${person}_ses-${session}`;

const stemsOf = (runs: readonly PlannedRun[]) =>
  listOf(
    runs.map(({ scan }) => scan.stem),
    4,
  );

/** Onsets that count images and not seconds bunch at the start of the run. */
function endsEarly({ scan: { events, timing } }: PlannedRun): boolean {
  const last = events.at(-1);
  return Boolean(last && events.length > 3 && timing.tr > 1.3 && last.onset + last.duration <= timing.images);
}

/** Read as images, the events would fill the run. Read as seconds, they leave a third of it or more empty. */
function fitsAsImages(run: PlannedRun): boolean {
  const { events, timing } = run.scan;
  return endsEarly(run) && timing.tr >= 1.5 && events[events.length - 1].onset > 0.7 * timing.images;
}

function checkEventUnit(runs: PlannedRun[]): void {
  const counted = runs.filter(fitsAsImages);
  if (2 * counted.length <= runs.length) return;
  throw new InputError("event-unit", {
    culprit: counted[0].scan.stem,
    problem: `As seconds, the events of ${stemsOf(counted)} end long before the scans do. As numbers of images they would fill them.`,
    fix: "Say which they are, with --event-unit images or --event-unit seconds.",
  });
}

function runWarnings(runs: PlannedRun[], dropped: Dropped[], { eventUnit }: ScanSettings): Warning[] {
  const lost = (why: keyof LostTrials) => sumOf(runs, (run) => run.lost[why]);
  const reasons = [
    lost("censored") && `${formatCount(lost("censored"))} with a censored image in the window`,
    lost("outside") && `${formatCount(lost("outside"))} whose window reaches past an end of the scan`,
    lost("empty") && `${formatCount(lost("empty"))} whose window falls between two images (widen it with --window)`,
  ].filter((reason) => reason !== 0);
  const trimmed = runs.filter(({ scan }) => scan.trimmed);
  const tangled = runs.filter((run) => run.tangled.length);
  const unnamed = sumOf(runs, ({ scan }) => scan.events.filter(({ condition }) => condition === undefined).length);
  const early = eventUnit ? [] : runs.filter(endsEarly);
  return warningsOf({
    "dropped-runs":
      dropped.length &&
      `${countOf(dropped.length, "run is", "runs are")} left out: ${listOf(
        dropped.map(({ id, reason }) => `${id} (${reason})`),
        3,
      )}.`,
    "lost-trials": reasons.length && `Some trials have no pattern: ${listOf(reasons)}.`,
    "events-past-end":
      trimmed.length &&
      `${countOf(
        sumOf(trimmed, ({ scan }) => scan.trimmed),
        "event",
      )} after the end of the scan had to be left out of ${stemsOf(trimmed)}.`,
    "unused-events":
      unnamed && `${countOf(unnamed, "event")} without a condition, or outside --where, will not be used as trials.`,
    "early-events":
      2 * early.length > runs.length &&
      `The events of ${stemsOf(early)} end long before the scans do. Check that onsets are in seconds, not in images.`,
    "not-estimable":
      tangled.length &&
      `In ${stemsOf(tangled)}, ${quoted(describeContrast(tangled[0].tangled[0]))} cannot be told apart from the other conditions or the confounds, so it has no map there.`,
  });
}

export function planRuns(
  scans: readonly Scan[],
  settings: ScanSettings,
  { window, model, only }: { window: Window; model?: TaskModel; only?: readonly string[] },
) {
  const runs: PlannedRun[] = [];
  const dropped: Dropped[] = [];
  for (const scan of scans) {
    const design = scan.events.length ? designOf(scan, settings, model) : "it has no events";
    if (typeof design === "string") dropped.push({ id: scan.stem, reason: design });
    else {
      const estimable = design.estimable.map(({ contrast }) => contrast);
      runs.push({ scan, ...trialsOf(scan, window, only), estimable, tangled: design.tangled });
    }
  }
  if (!settings.eventUnit) checkEventUnit(runs);
  if (runs.length) return { runs, dropped, warnings: runWarnings(runs, dropped, settings) };
  throw new InputError("no-usable-runs", {
    culprit: scans[0].bold[0].name,
    problem: `No run can be used. As for ${dropped[0].id}, ${dropped[0].reason}.`,
    fix: "Check --max-motion, --censor and --confounds.",
  });
}

/** Says who lacks a condition that is wanted: in a whole session, or only in some of its runs. */
export function missingConditions(runs: readonly PlannedRun[], wanted: readonly string[]): Warning[] {
  const lacked = (some: readonly PlannedRun[]) => {
    const present = new Set(some.flatMap(({ scan }) => scan.events.map(({ condition }) => condition)));
    return wanted.filter((condition) => !present.has(condition));
  };
  const visits = groupBy(runs, ({ scan }) => visitKey(scan));
  const hasSessions = new Set(runs.map(({ scan }) => scan.session)).size > 1;
  const wholly = visits.flatMap((visit) => {
    const { person, session } = visit[0].scan;
    const names = lacked(visit).map(quoted);
    return names.length ? [`${person}${hasSessions ? ` in session ${session}` : ""} has no ${listOf(names, 3)}`] : [];
  });
  const partly = visits.flatMap((visit) => visit.filter((run) => lacked([run]).length > lacked(visit).length));
  return warningsOf({
    "missing-condition": wholly.length && `Maps that need a missing condition are not made: ${listOf(wholly, 5)}.`,
    "condition-not-in-run":
      partly.length &&
      `Some conditions do not occur in ${stemsOf(partly)}. Contrasts come from the runs that have all their conditions, and trials are centred on the conditions that their run has.`,
  });
}

export function preparationOf(runs: readonly PlannedRun[], window: Window, { maxMotion }: ScanSettings): Preparation {
  const hasMotion = runs.some(({ scan }) => scan.confounds.meanMotion !== undefined);
  return {
    window,
    confounds: [...new Set(runs.flatMap(({ scan }) => scan.confounds.names))],
    maxMotion: hasMotion ? (maxMotion ?? USUAL_MAX_MOTION_MM) : undefined,
  };
}
