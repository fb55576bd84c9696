import type { Envelope } from "../../registry/result.js";
import { flag, type InferFields, list, number, object, optional, text } from "../../registry/schema.js";
import { dropped, featureKind } from "../common-fields.js";
import type { ExtractSettings } from "./descriptor.js";

const run = {
  person: text(),
  session: text(),
  run: text(),
  images: number(),
  tr: number("Repetition time, in seconds"),
  start: number("When the first image was taken, in seconds on the events' clock"),
  censored: number("Images left out"),
  confounds: number("Columns of confounds"),
  df: number("Residual degrees of freedom of the first-level model"),
  events: number(),
  trials: number("Events that have a pattern"),
  lacking: number("Features without signal, which are NaN in the run's maps"),
  meanMotion: optional(number("Mean framewise displacement, in mm")),
  signalToNoise: optional(number("Median over features of the mean over the SD, before anything is removed")),
  autocorrelation: optional(number("Median AR(1) coefficient of the noise")),
};

/** How scans became trial patterns. */
export const preparation = {
  window: object(
    { from: number(), to: number(), blocks: flag("`to` counts from the event's end") },
    "The seconds after an onset whose images are averaged",
  ),
  confounds: list(text(), "The columns that were removed from any run"),
  maxMotion: optional(number("Images whose framewise displacement was larger, in mm, were censored")),
};

export const fields = {
  subjects: number(),
  sessions: list(text()),
  features: number(),
  featureKind,
  parcels: optional(number()),
  conditions: list(object({ name: text(), events: number(), trials: number("Events that have a pattern") })),
  contrasts: list(
    object({ name: text("As in the names of its files"), plus: list(text()), minus: list(text()), subjects: number() }),
    "Those with a map for each person",
  ),
  ...preparation,
  runs: list(object(run)),
  dropped: dropped("Runs that were left out"),
};

export type RunSummary = InferFields<typeof run>;
export type Preparation = InferFields<typeof preparation>;

/** Its maps have a layer for each of the first few contrasts, by name: the mean effect over people. */
export type ExtractResult = InferFields<typeof fields> & Envelope<ExtractSettings>;
