import { InputError, type Warning } from "../../errors.js";
import { countOf } from "../../wording.js";
import type { Collection, NamedMap } from "./collection.js";
import { allMaps } from "./coverage.js";
import { isImage } from "./packer.js";

/** Drawing tools mark a lesion with 255, and scaled integers can miss 1 by a rounding. */
const isMark = ({ values }: NamedMap) => typeof values === "number" && (Math.abs(values - 1) < 0.01 || values === 255);

/** Whether every map marks places and nothing more. An odd map among binary ones stops the run unless `mayMix`. */
export function areBinary(collection: Collection, mayMix: boolean, warnings: Warning[]): boolean {
  const maps = allMaps(collection).filter((map) => map.extent > 0);
  if (!isImage(collection.layout)) return maps.every((map) => map.values === 1);
  const odd = maps.filter((map) => !isMark(map));
  if (!odd.length || maps.every(({ values }) => typeof values === "number" && values === maps[0].values)) {
    const other = maps.find(({ values }) => Math.abs(Number(values) - 1) >= 0.01);
    const message = `The maps are binary, so each one's non-zero value, such as ${other?.values} in ${other?.name}, is read as 1.`;
    if (other) warnings.push({ code: "binary-levels", message });
    return true;
  }
  if (odd.length >= maps.length / 2) return false;
  const problem = `${odd[0].name} holds values other than 0 and 1, unlike ${countOf(maps.length - odd.length, "binary map")} beside it.`;
  if (!mayMix) {
    const fix = "Threshold it, or give --min-people to analyse all the values as they are.";
    throw new InputError("mixed-maps", { culprit: odd[0].name, problem, fix });
  }
  warnings.push({ code: "mixed-maps", message: `${problem} The values are analysed as they are.` });
  return false;
}
