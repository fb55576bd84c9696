import { unsupported } from "./faults.js";
import type { MapFile, MapOptions } from "./map-file.js";
import { readContents } from "./readers.js";
import type { Source } from "./source.js";

export { primarySources } from "./companions.js";

/** Opens an image in any format. Of a volume it reads only the header, and it leaves no file open. */
export async function openMaps(source: Source, options: MapOptions = {}): Promise<MapFile> {
  const { format, warnings = [], asMaps } = await readContents(source, options);
  if (!asMaps) {
    throw unsupported(source.name, `is a ${format} file with no brain map in it`, "Give a file of maps here.");
  }
  return { name: source.name, format, warnings, ...(await asMaps()) };
}
