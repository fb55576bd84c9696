import type { Warning } from "../errors.js";
import { lackOf } from "../formats/tables/columns.js";
import { copiesIn } from "../study/copies.js";
import { selectPeople } from "../study/from-arrays.js";
import type { Study } from "../study/study.js";
import { buildModel, type Model } from "./model.js";
import { outlyingScore } from "./slips.js";
import { type Structure, structureOf } from "./structure.js";
import { type DesignOptions, hypothesesOf, neededColumns } from "./terms.js";

export interface Design {
  /** The people who have every value that the models need. */
  study: Study;
  /** One for each score. */
  models: Model[];
  structure: Structure;
}

export function completeCases(study: Study, names: string[]): Study {
  const lack = lackOf(study.table, names);
  const reasons = study.ids.map((_, person) => lack(person));
  const dropped = reasons.flatMap((reason, person) => (reason ? [{ id: study.ids[person], reason }] : []));
  const kept = reasons.flatMap((reason, person) => (reason ? [] : [person]));
  return dropped.length ? selectPeople(study, kept, dropped) : study;
}

export const copiesToJoin = (study: Study, { ignoreGroups }: Pick<DesignOptions, "ignoreGroups">): number[][] =>
  ignoreGroups ? [] : copiesIn(study);

export const scoreWarnings = ({ study, models }: Pick<Design, "study" | "models">): Warning[] =>
  models.flatMap(({ test, name, score }) => (test === "correlation" ? outlyingScore(name, score, study.ids) : []));

/** Turns columns of the study's table into models, or refuses before anything is computed. */
export function designOf(given: Study, options: DesignOptions): Design {
  const study = completeCases(given, neededColumns(options));
  return {
    study,
    models: hypothesesOf(options).map((hypothesis) => buildModel(hypothesis, study.table, options)),
    structure: structureOf(study.table, options, copiesToJoin(study, options)),
  };
}
