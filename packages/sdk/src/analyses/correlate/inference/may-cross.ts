// Smaller studies are quick as they are, and their draws would depend more on each other.
const LEAST_UNITS = 40;
const LEAST_FEATURES = 20_000;
const LEAST_DRAWS = 999;

/** Whether a study's size and corrections allow crossed draws. Its model and a pilot have the last word. */
export const mayCross = (features: number, units: number, draws: number, methods: readonly string[]): boolean =>
  features >= LEAST_FEATURES &&
  units >= LEAST_UNITS &&
  draws >= LEAST_DRAWS &&
  methods.every((method) => method !== "tfce" && method !== "fdr");
