import { InputError } from "@truer/sdk";

export const BODY_BYTES = 4096;

/** The analyses on offer, with the most that a request may ask of each option that costs time or memory. */
export const SERVED: Record<string, Record<string, number>> = { demo: { people: 150, permutations: 5000 } };

export function checkWork(name: string, settings: Record<string, unknown>): void {
  for (const [option, most] of Object.entries(SERVED[name])) {
    if (Number(settings[option]) <= most) continue;
    throw new InputError("too-much-work", {
      culprit: option,
      problem: `"${option}" is ${settings[option]}, and this service stops at ${most}.`,
      fix: `Ask for ${most} or fewer, or run "truer ${name}" on your own computer.`,
    });
  }
}

/** workerd can drop a request whose client has left without finishing its code, so a turn also ends by itself. */
const TURN_MS = 60_000;

/** One job at a time, because all the requests in an edge worker share its 128 MB. */
export function createTurns() {
  let current: { since: number } | undefined;
  /** Gives the function that ends the turn, or nothing while another job has it. */
  return (): (() => void) | undefined => {
    if (current && Date.now() - current.since < TURN_MS) return undefined;
    const turn = { since: Date.now() };
    current = turn;
    return () => {
      if (current === turn) current = undefined;
    };
  };
}
