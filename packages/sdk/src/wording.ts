import type { FeatureKind } from "./study/place.js";

export const formatCount = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** "1 map", "1,200 maps". */
export const countOf = (value: number, one: string, many = `${one}s`): string =>
  `${formatCount(value)} ${value === 1 ? one : many}`;

export const pluralOf = (kind: FeatureKind): string => (kind === "vertex" ? "vertices" : `${kind}s`);

/** "1 vertex", "1,200 vertices". */
export const countOfFeatures = (count: number, kind: FeatureKind): string => countOf(count, kind, pluralOf(kind));

/** "a, b and c", or "a, b and 7 more" past `most`. */
export function listOf(items: readonly string[], most = 8): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : (shown[0] ?? "");
}

/** A correlation or a share as psychologists print it: .12, −.39. */
export function formatR(value: number, digits = 2): string {
  const text = Math.abs(value).toFixed(digits);
  return `${value < 0 && Number(text) > 0 ? "−" : ""}${text.replace(/^0\./, ".")}`;
}

/** "= .034" or "< .0001", to follow "p". */
export const formatP = (p: number): string =>
  p < 0.0001 ? "< .0001" : `= ${formatR(p, p < 0.001 ? 4 : p < 0.1 ? 3 : 2)}`;

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length];
}

/** The choice most like `wanted`, if one is near enough to be what was meant. */
export function nearest(wanted: string, choices: readonly string[]): string | undefined {
  const typed = wanted.toLowerCase().slice(0, 80);
  let best: string | undefined;
  let shortest = Math.max(2, typed.length / 2) + 1;
  for (const choice of choices) {
    const name = choice.toLowerCase().slice(0, 80);
    const distance = typed.length > 2 && name.includes(typed) ? 1.5 : editDistance(typed, name);
    if (distance < shortest) [best, shortest] = [choice, distance];
  }
  return best;
}

/** "512 MB", "4.3 GB". Each unit is 1,024 of the one before. */
export function formatBytes(bytes: number): string {
  const power = Math.max(1, Math.min(4, Math.floor(Math.log2(bytes) / 10)));
  const amount = bytes / 1024 ** power;
  return `${formatCount(Number(amount.toFixed(amount < 100 ? 1 : 0)))} ${"KMGT"[power - 1]}B`;
}

/** "80%", "4.6%", "0.03%": never rounded to nothing or to certainty. */
export function formatPercent(share: number): string {
  const percent = 100 * share;
  if (percent > 99.95 && percent < 100) return ">99.9%";
  if (percent > 0 && percent < 0.005) return "<0.01%";
  return `${Number(percent.toFixed(percent < 1 ? 2 : percent < 10 || percent > 99 ? 1 : 0))}%`;
}

/** ".05", ".001", "9.0e-7". */
export const formatAlpha = (alpha: number): string =>
  alpha < 1e-4 ? Number(alpha.toPrecision(2)).toExponential() : String(Number(alpha.toPrecision(2))).replace(/^0/, "");

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const people = (count: number): string => countOf(count, "person", "people");

/** A number that can pass 1, and so keeps its leading zero. */
export const decimal = (value: number, digits = 2): string => formatR(value, digits).replace(/^(−?)\./, "$10.");

/** Three significant digits, for values in the user's own units. */
export const inUnits = (value: number): string =>
  (Math.abs(value) >= 1000 ? formatCount(Math.round(value)) : value.toPrecision(3)).replace(/^-/, "−");

/** An interval: ".12 to .39". */
export const span = ([low, high]: readonly [number, number], format: (value: number) => string = formatR): string =>
  `${format(low)} to ${format(high)}`;

/** ".54 (.32 to .71)". An estimate that is absent leaves its cell empty. */
export const withSpan = (value: number | null | undefined, ci?: readonly [number, number] | null): string =>
  value == null ? "" : `${formatR(value)}${ci ? ` (${span(ci)})` : ""}`;

/** A p-value for a table cell: ".034" or "< .0001". */
export const pCell = (p: number | null | undefined): string => (p == null ? "" : formatP(p).replace("= ", ""));

/** Joins the parts that apply into a paragraph. */
export const sentences = (...parts: (string | false | 0 | undefined | null)[]): string =>
  parts.filter(Boolean).join(" ");
