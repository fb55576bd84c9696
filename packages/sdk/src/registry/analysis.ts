import type { RunContext } from "../context.js";
import type { CostModel } from "../cost/demand.js";
import type { Source } from "../formats/source.js";
import type { Presentation } from "../report/presentation.js";
import type { RollCall } from "../study/roll-call.js";
import type { MapSet } from "../study/study.js";
import type { OptionSpecs } from "./options.js";
import type { Envelope, Outcome } from "./result.js";
import type { Fields } from "./schema.js";

/** Files that an analysis takes, declared apart from its options. */
export interface InputSpec {
  description: string;
  /** What the files hold, so that forms can filter them. A `folder` arrives as the files inside it. */
  holds: "maps" | "table" | "mesh" | "folder" | "any";
  /** Takes several files, a glob or a folder. */
  many?: true;
  required?: true;
  advanced?: true;
}

export type InputSpecs = Record<string, InputSpec>;
export type Sources<I = InputSpecs> = { -readonly [K in keyof I]?: Source[] };

/** The heavy half of an analysis, imported when it is first run. */
export interface AnalysisCode {
  /** `settings` are the analysis's own options, checked and with their defaults. */
  run(sources: Sources, settings: object, context: RunContext): Promise<Outcome>;
  /**
   * For an analysis of one map per person: what it adds to the settings to read them, such as the columns that it needs.
   * A form calls it too, before the required options are all there.
   */
  reading?(sources: Sources, settings: object): Promise<{ needs: string[]; id?: string }>;
  /** For an analysis that finds its people in another way than by `reading`: who they would be. */
  rollCall?(sources: Sources, settings: object): Promise<RollCall>;
  /** Turns a result into sentences, tables and figures, all as data. */
  present(result: Envelope<object>, maps?: MapSet): Presentation;
  /** The result's fields beyond the envelope. */
  fields: Fields;
}

/** One step of an interview: an option, asked for in words. */
export interface Question {
  option: string;
  ask: string;
  /** The words shown for each of the option's choices. */
  answers?: Record<string, string>;
  /** Asked only if this holds for the options given so far. */
  when?(given: Record<string, unknown>): boolean;
}

/** A light description of an analysis. Commands, forms and routes are derived from it. */
export interface Analysis<I extends InputSpecs = InputSpecs, O extends OptionSpecs = OptionSpecs> {
  name: string;
  description: string;
  /** A whole command line. */
  example: string;
  inputs: I;
  options: O;
  /** The input or option that a command line may give without its flag. */
  positional?: string;
  /** Asked in order on a terminal, when the command line gives no options or lacks a required one. */
  questions?: readonly Question[];
  load(): Promise<AnalysisCode>;
  /** Absent when the analysis reads only tables and is over in an instant. */
  cost?(): Promise<CostModel>;
  /** The module that exports this analysis's engine tasks, for workers to import. */
  tasks?(): Promise<object>;
}
