import { formatCount } from "../../wording.js";

export interface Axis {
  low: number;
  high: number;
  log?: boolean;
  ticks: { value: number; label: string }[];
}

export function numberLabel(value: number, decimals: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "n/a" : value < 0 ? "−∞" : "∞";
  if (Math.abs(value) >= 1e7 || decimals > 5) {
    return Number(value.toPrecision(6)).toExponential().replace("+", "").replaceAll("-", "−");
  }
  const text = decimals ? Math.abs(value).toFixed(decimals) : formatCount(Math.round(Math.abs(value)));
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

const tickLabel = (value: number, decimals: number) => (value ? numberLabel(value, decimals) : "0");

function extentOf(values: number[]): [number, number] {
  const finite = values.filter(Number.isFinite);
  return finite.length ? [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))] : [0, 1];
}

/** Covers the values with about `count` round steps. `margin` pads the ends by that share, in place of rounding them. */
export function linearAxis(values: number[], count: number, margin?: number): Axis {
  let [low, high] = extentOf(values);
  if (high - low <= 1e-9 * Math.abs(high))
    [low, high] = [low - (Math.abs(low) / 2 || 1), high + (Math.abs(high) / 2 || 1)];
  const exponent = Math.floor(Math.log10((high - low) / count));
  const multiple = [1, 2, 5].find((m) => (high - low) / (m * 10 ** exponent) <= 1.45 * count) ?? 10;
  const step = multiple * 10 ** exponent;
  [low, high] =
    margin === undefined
      ? [Math.floor(low / step + 1e-9) * step, Math.ceil(high / step - 1e-9) * step]
      : [low - margin * (high - low), high + margin * (high - low)];
  const decimals = Math.max(0, -exponent - (multiple === 10 ? 1 : 0));
  const ticks: Axis["ticks"] = [];
  for (let k = Math.ceil(low / step - 1e-9); k <= high / step + 1e-9; k++) {
    ticks.push({ value: k * step, label: tickLabel(k * step, decimals) });
  }
  return { low, high, ticks };
}

export function logAxis(values: number[]): Axis {
  const [low, high] = extentOf(values.filter((value) => value > 0));
  if (!(low > 0 && high / low >= 5)) return linearAxis(values, 6, 0.03);
  const decades = Math.log10(high / low);
  const ticks: Axis["ticks"] = [];
  for (let exponent = Math.floor(Math.log10(low)); exponent <= Math.log10(high) + 1; exponent++) {
    for (const multiple of decades > 4 ? [1] : decades > 1.5 ? [1, 2, 5] : [1, 2, 3, 5, 7]) {
      const value = multiple * 10 ** exponent;
      if (value >= low / 1.06 && value <= high * 1.06)
        ticks.push({ value, label: tickLabel(value, Math.max(0, -exponent)) });
    }
  }
  return { low: low / 1.06, high: high * 1.06, log: true, ticks };
}

/** Takes the axis's ends to `from` and `to`. Values beyond them stop there. */
export function positionOn({ low, high, log }: Axis, from: number, to: number): (value: number) => number {
  const bend = log ? Math.log : (value: number) => value;
  return (value) =>
    from + ((bend(Math.max(low, Math.min(high, value))) - bend(low)) / (bend(high) - bend(low))) * (to - from);
}
