// A spec holds what is needed to make a result again: the options, and every file with its hash.
import type { Source } from "../formats/source.js";
import type { Analysis } from "../registry/analysis.js";
import { type Infer, list, number, object, optional, text } from "../registry/schema.js";
import { conform, damaged, readDocument } from "./document.js";

export const SPEC_FORMAT = 1;

const file = object({
  name: text("As it was given. Ids are read from it, so a rerun keeps it wherever the file now is"),
  path: text("From the spec's own folder"),
  size: number(),
  sha256: optional(text("Absent when only the file's name was used")),
  input: optional(text("The input that it was given as; absent for a file that another led to")),
  companions: optional(
    list(object({ as: text("The path by which this file names it"), file: number("Its position in files") })),
  ),
});

const spec = object({
  analysis: text(),
  formatVersion: number(),
  version: text("The version of truer that wrote it"),
  options: object({}, "Every option, with its default filled in"),
  folder: text("Where the spec was written, in case it is moved without its inputs"),
  files: list(file),
  resultSha256: text("Of `lastingText(result)`"),
});

export type SpecFile = Infer<typeof file>;
export type Spec = Omit<Infer<typeof spec>, "options"> & { options: Record<string, unknown> };

export async function parseSpec(source: Source): Promise<{ spec: Spec; analysis: Analysis }> {
  const { name } = source;
  const { document, analysis } = await readDocument(source, SPEC_FORMAT);
  const parsed = conform(name, document, spec.json) as Spec;
  if (parsed.files.some(({ companions }) => companions?.some((each) => !parsed.files[each.file]))) {
    throw damaged(name, "a file's companion is not listed");
  }
  return { spec: parsed, analysis };
}
