import { Stream } from "./stream";

const MOST_STEPS_OUT = 10;
const MOST_SHRINKS = 100;

/**
 * One step of Neal's (2003) slice sampler. Stepping out is capped, or a poor start could run off to absurd values.
 * A density that is NaN leaves the value where it is, which the diagnostics then report.
 */
export function sliceStep<T>(logDensity: (owner: T, x: f64) => f64, owner: T, x: f64, width: f64, stream: Stream): f64 {
  const level = logDensity(owner, x) + Math.log(stream.uniform());
  let low = x - width * stream.uniform();
  let high = low + width;
  let stepsDown = <i32>(<f64>MOST_STEPS_OUT * stream.uniform());
  let stepsUp = MOST_STEPS_OUT - 1 - stepsDown;
  while (stepsDown-- > 0 && logDensity(owner, low) > level) low -= width;
  while (stepsUp-- > 0 && logDensity(owner, high) > level) high += width;
  for (let shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
    const tried = low + (high - low) * stream.uniform();
    if (logDensity(owner, tried) > level) return tried;
    if (tried < x) low = tried;
    else high = tried;
  }
  return x;
}
