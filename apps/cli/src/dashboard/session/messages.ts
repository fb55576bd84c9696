import type { InputError, Progress } from "@truer/sdk";
import type { Session } from "./session.js";

export type Request = { id: number } & ({ method: keyof Session; input: unknown } | { abort: true });

/** An error loses its class on the way between threads, so it travels as data. */
export type Reply = { id: number } & (
  | { progress: Progress }
  | { answer: unknown }
  | { fault: Pick<InputError, "code" | "culprit" | "problem" | "fix"> }
  | { failure: string }
);
