/** One line of a report. `pass` is absent when the figure is only recorded. */
export interface Check {
  name: string;
  measured: string;
  expected: string;
  pass?: boolean;
}

const figure = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
export const percent = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

export const within = (name: string, value: number, expected: number, tolerance: number): Check => ({
  name,
  measured: figure(value),
  expected: `${figure(expected)} ± ${figure(tolerance)}`,
  pass: Math.abs(value - expected) <= tolerance,
});

export const atMost = (name: string, value: number, limit: number): Check => ({
  name,
  measured: figure(value),
  expected: `at most ${figure(limit)}`,
  pass: value <= limit,
});

export const atLeast = (name: string, value: number, limit: number): Check => ({
  name,
  measured: figure(value),
  expected: `at least ${figure(limit)}`,
  pass: value >= limit,
});

/** A figure worth printing that nothing is claimed about. */
export const recorded = (name: string, value: number | string, expected = ""): Check => ({
  name,
  measured: typeof value === "number" ? figure(value) : value,
  expected,
});
