import { InputError } from "../errors.js";
import { baseName, extensionOf, stemOf } from "./names.js";
import type { Source } from "./source.js";

/** A file is only a companion when one with the same stem and one of these extensions is there too. */
const COMPANION_OF = new Map([
  ["hdr", ["img"]],
  ["head", ["brik"]],
  ["mat", ["img", "hdr", "nii"]],
  ["dat", ["gii"]],
]);

const folderOf = (name: string) => name.slice(0, name.lastIndexOf("/") + 1);

/**
 * Keeps one source for each image: the .img of a pair and the .BRIK of an AFNI dataset, with no SPM .mat files or
 * JSON sidecars. The sources that are kept can find the dropped ones as their siblings.
 */
export function primarySources(sources: readonly Source[]): Source[] {
  const byName = new Map(sources.map((source) => [source.name, source]));
  const present = new Set(sources.map(({ name }) => `${stemOf(name)}.${extensionOf(name)}`));
  const hasOthers = sources.some(({ name }) => extensionOf(name) !== "json");
  const isCompanion = (name: string) =>
    extensionOf(name) === "json"
      ? hasOthers
      : COMPANION_OF.get(extensionOf(name))?.some((extension) => present.has(`${stemOf(name)}.${extension}`));

  return sources
    .filter(({ name }) => !isCompanion(name))
    .map((source) => {
      const folder = folderOf(source.name);
      return {
        ...source,
        name: source.name,
        size: source.size,
        stream: () => source.stream(),
        sibling: async (path) => byName.get(folder + path) ?? source.sibling?.(path),
      };
    });
}

/** The file with this one's stem and another extension, in any letter case and gzipped or not. */
export async function findCompanion(source: Source, extension: string): Promise<Source | undefined> {
  if (extensionOf(source.name) === extension.toLowerCase()) return source;
  const stem = baseName(stemOf(source.name));
  const lower = extension.toLowerCase();
  const spellings = new Set([extension, lower, lower.toUpperCase(), lower[0].toUpperCase() + lower.slice(1)]);
  for (const suffix of /\.gz$/i.test(source.name) ? [".gz", ".GZ", ""] : ["", ".gz", ".GZ"]) {
    for (const spelling of spellings) {
      const found = await source.sibling?.(`${stem}.${spelling}${suffix}`);
      if (found) return found;
    }
  }
  return undefined;
}

function missing(source: Source, name: string): never {
  const wanted = folderOf(source.name) + name;
  throw new InputError("missing-file", {
    culprit: wanted,
    problem: `${source.name} is one half of a pair, and ${wanted} is missing.`,
    fix: "Keep both files in one folder, and give both when uploading.",
  });
}

export const requireCompanion = async (source: Source, extension: string): Promise<Source> =>
  (await findCompanion(source, extension)) ?? missing(source, `${baseName(stemOf(source.name))}.${extension}`);

export const requireSibling = async (source: Source, name: string): Promise<Source> =>
  (/[^.]/.test(name) ? await source.sibling?.(name) : undefined) ?? missing(source, name);
