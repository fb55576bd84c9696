import { InputError, type Warning } from "../../errors.js";
import { countOf } from "../../wording.js";
import type { Collection, NamedMap } from "./collection.js";
import { allMaps } from "./coverage.js";
import { isImage } from "./packer.js";

const isNearOne = ({ values }: NamedMap) => typeof values === "number" && Math.abs(values - 1) < 0.01;
/** Drawing tools mark a lesion with 255, and scaled integers can miss 1 by a rounding. */
const isMark = (map: NamedMap) => isNearOne(map) || map.values === 255;
const withValues = (collection: Collection) => allMaps(collection).filter((map) => map.extent > 0);

/** Whether every map `marks` places and nothing more, and whether its zeros are data. */
export function readingOfZero(collection: Collection, hasMinPeople: boolean): { marks: boolean; zeroIsData: boolean } {
  const maps = withValues(collection);
  if (!isImage(collection.layout)) return { marks: maps.every((map) => map.values === 1), zeroIsData: true };
  const marks =
    maps.every(isMark) || maps.every(({ values }) => typeof values === "number" && values === maps[0].values);
  return { marks, zeroIsData: marks || hasMinPeople };
}

export function levelWarnings(collection: Collection): Warning[] {
  const other = withValues(collection).find((map) => !isNearOne(map));
  const message = `The maps are binary, so each one's non-zero value, such as ${other?.values} in ${other?.label}, is read as 1.`;
  return other ? [{ code: "binary-levels", message }] : [];
}

/** An odd image among binary ones stops the run, unless the user has said that zero is data. */
export function mixtureWarnings(collection: Collection, zeroIsData: boolean): Warning[] {
  const maps = withValues(collection);
  const odd = maps.filter((map) => !isMark(map));
  if (!isImage(collection.layout) || odd.length >= maps.length / 2) return [];
  const fault = `holds values other than 0 and 1, unlike ${countOf(maps.length - odd.length, "binary map")} beside it.`;
  if (zeroIsData)
    return [{ code: "mixed-maps", message: `${odd[0].label} ${fault} The values are analysed as they are.` }];
  const fix = "Threshold it, or give --min-people to analyse all the values as they are.";
  throw new InputError("mixed-maps", { culprit: odd[0].name, problem: `${odd[0].name} ${fault}`, fix });
}
