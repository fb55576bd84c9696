import { meanOf, squaresOf } from "../../../stats/linear.js";
import type { Arrangement } from "./arrange.js";

/** One person's trials in one session: those of each condition, B before A. It is empty if either has none. */
export type Cell = Float64Array[];
/** Everyone's cell in one session. */
export type Session = Cell[];

export function sessionsOf({ ids, sessions, contrast, groups }: Arrangement, values: ArrayLike<number>): Session[] {
  const conditions = contrast ? 2 : 1;
  const present = (rows: readonly number[]) => {
    const kept = new Float64Array(rows.length);
    let count = 0;
    for (const row of rows) if (Number.isFinite(values[row])) kept[count++] = values[row];
    return kept.subarray(0, count);
  };
  return sessions.map((_, session) =>
    ids.map((_, person) => {
      const first = (session * ids.length + person) * conditions;
      const cell = groups.slice(first, first + conditions).map(present);
      return cell.every(({ length }) => length) ? cell : [];
    }),
  );
}

export const trialCount = (cell: Cell): number => cell.reduce((sum, { length }) => sum + length, 0);

/** The difference between the conditions' means, or the one mean. NaN for an empty cell. */
export function effectOf([first, second]: Cell): number {
  return second ? meanOf(second) - meanOf(first) : first ? meanOf(first) : Number.NaN;
}

/** Whether every condition has the two trials that an estimate of their noise takes. */
export const hasRepeats = (cell: Cell): boolean => cell.length > 0 && cell.every(({ length }) => length > 1);

/** The variance that trial noise adds to an effect, averaged over the cells, with Satterthwaite's degrees of freedom. */
export function trialErrorOf(cells: readonly Cell[]): { variance: number; df: number } {
  const usable = cells.filter(hasRepeats);
  let [sum, spread] = [0, 0];
  for (const trials of usable.flat()) {
    const ofMean = squaresOf(trials) / (trials.length - 1) / trials.length;
    sum += ofMean;
    spread += ofMean ** 2 / (trials.length - 1);
  }
  return { variance: sum / usable.length, df: sum ** 2 / spread };
}
