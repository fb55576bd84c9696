export interface Fault {
  /** The file, column, person or option at fault. */
  culprit: string;
  /** A sentence that names the culprit and says what is wrong with it. */
  problem: string;
  /** A sentence that says what to do next. */
  fix: string;
}

/** Something the user can put right. Terminal, site and API all show these same fields. */
export class InputError extends Error implements Fault {
  override readonly name = "InputError";
  readonly culprit: string;
  readonly problem: string;
  readonly fix: string;

  constructor(
    readonly code: string,
    { culprit, problem, fix }: Fault,
  ) {
    super(`${problem} ${fix}`);
    this.culprit = culprit;
    this.problem = problem;
    this.fix = fix;
  }
}

export interface Warning {
  code: string;
  message: string;
}

/** A warning for each code whose message applies. */
export const warningsOf = (said: Record<string, string | false | 0>): Warning[] =>
  Object.entries(said).flatMap(([code, message]) => (message ? [{ code, message }] : []));

/** The warnings of a second set of maps that the first set did not already give. */
export function unsaid(warnings: readonly Warning[], said: readonly Warning[]): Warning[] {
  const messages = new Set(said.map(({ message }) => message));
  return warnings.filter(({ message }) => !messages.has(message));
}

/** For a promise's `catch`: gives undefined in place of an InputError, and lets any other fault through. */
export function ignoreInputError(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

/** An InputError in one line, for code that has many. */
export const inputError = (code: string, culprit: string, problem: string, fix: string): InputError =>
  new InputError(code, { culprit, problem, fix });
