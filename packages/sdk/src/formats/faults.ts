import { InputError } from "../errors.js";

/** `what` finishes the sentence "NAME is damaged: ...". */
export const damaged = (name: string, what: string): InputError =>
  new InputError("damaged-file", {
    culprit: name,
    problem: `${name} is damaged: ${what}.`,
    fix: "Copy or export it again.",
  });

export const truncated = (name: string): InputError =>
  new InputError("truncated-file", {
    culprit: name,
    problem: `${name} is truncated: it ends before its data does.`,
    fix: "Copy or download it again.",
  });

/** A sound file that cannot be used here. `what` finishes the sentence "NAME ...". */
export const unsupported = (name: string, what: string, fix: string): InputError =>
  new InputError("unsupported-format", { culprit: name, problem: `${name} ${what}.`, fix });
