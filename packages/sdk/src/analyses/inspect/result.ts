import type { Settings } from "../../registry/options.js";
import type { Envelope } from "../../registry/result.js";
import {
  flag,
  type Infer,
  type InferFields,
  list,
  nullable,
  number,
  object,
  oneOf,
  optional,
  text,
} from "../../registry/schema.js";
import { dropped, featureKind } from "../common-fields.js";
import type { inspectOptions } from "./descriptor.js";

const column = object({
  name: text(),
  type: oneOf(
    ["number", "category", "text", "empty"],
    "Text has too many different values to be groups, or holds dates",
  ),
  missing: number("Cells with no value"),
  distinct: number(),
  min: optional(number()),
  max: optional(number()),
  sum: optional(number()),
  levels: optional(list(text(), "The groups of a category")),
  problem: optional(text("Why an analysis would refuse this column")),
});

const person = object({
  id: text(),
  file: text("Their map"),
  pairedFile: optional(text()),
  covered: number("Elements in which they have data, within the mask"),
  nonZero: number(),
  nanCount: number("Elements that are NaN or infinite, within the mask"),
  costs: number("Elements that are lost to the study because of them alone"),
  globalSignal: optional(number("Their mean over the analysed features; for binary maps, their non-zero count")),
  flags: list(oneOf(["empty-map", "duplicate-maps", "outlying-map"])),
});

export const inspectFields = {
  kind: oneOf(["file", "table", "study"]),
  name: text(),
  format: text(),
  shape: list(number(), "Of the first array; rows and columns of a table; of one map in a study"),
  affine: nullable(list(list(number()), "From voxel indices to RAS+ millimetres")),
  affineAssumed: flag("The file does not record left and right, so the affine is a guess"),
  dtype: optional(text()),
  min: optional(nullable(number("After scaling, without NaN"))),
  max: optional(nullable(number())),
  sum: optional(number()),
  nanCount: optional(number()),
  array: optional(text("The array that is described")),
  arrays: optional(list(object({ name: text(), shape: list(number()) }))),
  sheet: optional(text("The sheet that is described, when a workbook has several")),
  sheets: optional(list(text())),
  rows: optional(number()),
  columns: optional(list(column)),
  subjects: optional(number("People who would be analysed")),
  features: optional(number("Absent when there is a problem")),
  featureKind: optional(featureKind),
  space: optional(text("The grid, surface or list, in words")),
  binary: optional(flag()),
  zeroIsData: optional(flag("Otherwise a background of zeros is missing")),
  idColumn: optional(text()),
  people: optional(list(person)),
  dropped: optional(dropped()),
  problem: optional(
    object({ code: text(), culprit: text(), problem: text(), fix: text() }, "What would stop an analysis"),
  ),
};

export type ColumnSummary = Infer<typeof column>;
export type PersonSummary = Infer<typeof person>;
export type Description = InferFields<typeof inspectFields>;
export type InspectSettings = Settings<typeof inspectOptions>;
export type InspectResult = Description & Envelope<InspectSettings>;
