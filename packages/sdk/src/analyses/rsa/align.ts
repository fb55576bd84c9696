// Conditions meet by label wherever both sides have labels, and otherwise by position.

import type { Warning } from "../../errors.js";
import { inputError } from "../../errors.js";
import { keyOf } from "../../formats/tables/cells.js";
import { repeatsIn } from "../../study/people/ids.js";
import { countOf, listOf, nearest } from "../../wording.js";
import type { Labelled } from "./rdm.js";

/** The conditions that are analysed. */
export interface Conditions extends Labelled {
  /** Their order says nothing, as when each run has its own, so nothing may be matched by position. */
  isUnordered?: boolean;
}

function positionsIn({ name }: Labelled, labels: readonly string[]): Map<string, number> {
  const keys = labels.map(keyOf);
  const [repeat] = repeatsIn(keys);
  if (!repeat) return new Map(keys.map((key, at) => [key, at]));
  const problem = `${name} has the condition "${labels[repeat[0]]}" twice.`;
  throw inputError("label-mismatch", name, problem, "Give each condition a label of its own.");
}

function byLabel(wanted: Labelled, labels: readonly string[], other: Labelled, own: readonly string[]): number[] {
  const positions = positionsIn(other, own);
  const order = labels.map((label) => positions.get(keyOf(label)) ?? -1);
  const missing = labels.filter((_, at) => order[at] < 0);
  if (!missing.length) return order;
  const taken = new Set(order);
  const spare = own.filter((_, at) => !taken.has(at));
  const meant = nearest(missing[0], spare);
  throw inputError(
    "label-mismatch",
    other.name,
    `The labels differ: ${other.name} lacks ${listOf(missing, 5)}, which ${wanted.name} has${spare.length ? `, and has ${listOf(spare, 5)} instead` : ""}.`,
    `${meant ? `Is "${meant}" meant to be "${missing[0]}"? ` : ""}Spell the labels alike, or choose the shared ones with --conditions.`,
  );
}

/** For each wanted condition, its position in `other`. */
export function orderIn(wanted: Conditions, other: Labelled, warnings: Warning[]): number[] {
  const { name, conditions, labels } = other;
  if (wanted.labels && labels) {
    const order = byLabel(wanted, wanted.labels, other, labels);
    const unused = conditions - order.length;
    if (unused) {
      warnings.push({ code: "unused-conditions", message: `Left out ${countOf(unused, "condition")} of ${name}.` });
    }
    return order;
  }
  if (conditions !== wanted.conditions) {
    const problem = `${name} has ${countOf(conditions, "condition")} and ${wanted.name} has ${wanted.conditions}, with no labels to match them by.`;
    throw inputError("condition-count", name, problem, "Give both the same conditions, or label both.");
  }
  if (wanted.isUnordered) {
    const problem = `${name} has no labels, and the conditions of ${wanted.name} come in no one order.`;
    throw inputError("no-labels", name, problem, "Label its rows, or list them in their order with --conditions.");
  }
  const known = wanted.labels ?? labels;
  if (known) {
    const message = `${wanted.labels ? name : wanted.name} has no labels, so its conditions were taken to be in this order: ${listOf(known, 6)}.`;
    warnings.push({ code: "by-order", message });
  }
  return Array.from({ length: conditions }, (_, at) => at);
}

/** The conditions that --conditions picks from `all`. */
export function chosenOf(all: Conditions, chosen?: readonly string[]): Conditions {
  if (!chosen?.length) return all;
  const wanted = { name: "--conditions", conditions: chosen.length, labels: chosen };
  positionsIn(wanted, chosen);
  const { labels } = all;
  const spelled = labels ? byLabel(wanted, chosen, all, labels).map((at) => labels[at]) : chosen;
  return { name: labels ? all.name : wanted.name, conditions: chosen.length, labels: spelled };
}
