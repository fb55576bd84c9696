import type { Analysis, OptionSpec } from "@truer/sdk";
import { type Arguments, flagOf, inputsOf } from "@truer/sdk/node";
import { printable, widthOf } from "./lines.js";

export const negated = (name: string): string => flagOf(name).replace("--", "--no-");

/** One word for a POSIX shell, which is also safe to print. */
export function quote(word: string): string {
  if (/^[\w./,:@%+-][\w./,:@%+=-]*$/.test(word)) return word;
  if (printable(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const bytes = [...Buffer.from(word)].map((byte) =>
    /[\w./ -]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `\\x${byte.toString(16).padStart(2, "0")}`,
  );
  return `$'${bytes.join("")}'`;
}

function optionWords(name: string, spec: OptionSpec, value: unknown): string[] {
  if (value === undefined || String(value) === String(spec.default)) return [];
  if (spec.kind === "flag") return value ? [flagOf(name)] : spec.default ? [negated(name)] : [];
  return [`${flagOf(name)} ${quote(String(value))}`];
}

/** The command that does the same as these arguments, in pieces between which a line may break. */
export function commandOf(analysis: Analysis, args: Arguments, out?: string): string[] {
  const inputs = inputsOf(analysis);
  const inputWords = Object.keys(inputs).flatMap((name) =>
    [args[name] ?? []]
      .flat()
      .map((path) => quote(String(path).replace(/^-/, "./-")))
      .map((word, index) => (index ? word : `${flagOf(name)} ${word}`)),
  );
  return [
    `truer ${analysis.name}`,
    ...inputWords,
    ...Object.entries(analysis.options).flatMap(([name, spec]) =>
      name in inputs ? [] : optionWords(name, spec, args[name]),
    ),
    ...(out === undefined ? [] : [`--out ${quote(out)}`]),
  ];
}

/** Lines that can be copied into a shell together. */
export function commandLines([first, ...pieces]: string[], width: number): string[] {
  const lines = [first];
  for (const piece of pieces) {
    const last = lines.length - 1;
    if (widthOf(`${lines[last]} ${piece} \\`) <= width) lines[last] += ` ${piece}`;
    else lines.splice(last, 1, `${lines[last]} \\`, `  ${piece}`);
  }
  return lines;
}
