import type { RunContext } from "../../context.js";
import type { Outcome } from "../../registry/result.js";
import type { SimulateResult } from "./result.js";
import type { SimulateOptions } from "./simulate.js";

export type { SimulateOptions, SimulateResult };

/**
 * Runs an experiment on made-up data.
 *
 * @example
 * const { result } = await simulate({ name: "circular", people: 20 });
 * console.log(result.values.meanSignalR, result.values.heldOutR);
 */
export async function simulate(options: SimulateOptions, context?: RunContext): Promise<Outcome<SimulateResult>> {
  return (await import("./simulate.js")).simulate(options, context);
}
