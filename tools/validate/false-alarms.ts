import { type Check, percent } from "../common/checks.js";

const STUDIES = 1000;
const RERUN_STUDIES = 10_000;

/** Whether null study `index` raised an alarm; or one answer per named cell, when tests share their studies. */
export type NullStudy = (index: number) => Alarms | Promise<Alarms>;
type Alarms = boolean | Record<string, boolean>;

export interface FalseAlarmOptions {
  /** An exact test also fails when it rejects too seldom. A list names the cells that are exact. */
  exact?: boolean | string[];
  alpha?: number;
}

/** The counts that pass: 29 to 72 of 1,000 at 5%, and as many binomial standard deviations at other sizes and levels. */
export function passingCounts(studies: number, alpha: number): [number, number] {
  const spread = Math.sqrt((studies * alpha * (1 - alpha)) / (STUDIES * 0.05 * 0.95));
  const rounding = 1e-9;
  const low = Math.ceil(studies * alpha - 21 * spread - rounding);
  return [Math.max(0, low), Math.floor(studies * alpha + 22 * spread + rounding)];
}

async function countAlarms(study: NullStudy, first: number, studies: number): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (let index = first; index < first + studies; index++) {
    const alarms = await study(index);
    for (const [cell, alarm] of Object.entries(typeof alarms === "boolean" ? { "": alarms } : alarms)) {
      counts.set(cell, (counts.get(cell) ?? 0) + Number(alarm));
    }
  }
  return counts;
}

/** Judges each cell on 1,000 null studies. One that fails is judged once more, on 10,000 that it has not seen. */
export async function falseAlarms(
  name: string,
  study: NullStudy,
  { exact = false, alpha = 0.05 }: FalseAlarmOptions,
  scaled: (count: number) => number,
): Promise<Check[]> {
  const judge = (cell: string, alarms: number, studies: number): Check => {
    const [low, high] = passingCounts(studies, alpha);
    const isExact = Array.isArray(exact) ? exact.includes(cell) : exact;
    return {
      name: cell ? `${name}: ${cell}` : name,
      measured: `${percent(alarms / studies)} of ${studies.toLocaleString("en")}`,
      expected: `${isExact ? `${percent(low / studies)} to` : "at most"} ${percent(high / studies)}`,
      pass: alarms <= high && (!isExact || alarms >= low),
    };
  };
  const checks: Check[] = [];
  let rerun: Map<string, number> | undefined;
  for (const [cell, alarms] of await countAlarms(study, 0, scaled(STUDIES))) {
    const first = judge(cell, alarms, scaled(STUDIES));
    if (first.pass) {
      checks.push(first);
      continue;
    }
    rerun ??= await countAlarms(study, scaled(STUDIES), scaled(RERUN_STUDIES));
    const second = judge(cell, rerun.get(cell) ?? NaN, scaled(RERUN_STUDIES));
    checks.push({ ...second, measured: `${second.measured}, after ${first.measured}` });
  }
  return checks;
}
