import { findColumn } from "../formats/tables/columns.js";
import { selectPeople } from "../study/from-arrays.js";
import type { Study } from "../study/study.js";
import { listOf } from "../wording.js";
import { buildModel, type Model } from "./model.js";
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
  const columns = names.map((name) => findColumn(study.table, name));
  const lacking = study.ids.map((_, person) => columns.filter(({ cells }) => cells[person] === null));
  const dropped = study.ids.flatMap((id, person) =>
    lacking[person].length ? [{ id, reason: `no value for ${listOf(lacking[person].map(({ name }) => name))}` }] : [],
  );
  const kept = study.ids.flatMap((_, person) => (lacking[person].length ? [] : [person]));
  return dropped.length ? selectPeople(study, kept, dropped) : study;
}

/** Turns columns of the study's table into models, or refuses before anything is computed. */
export function designOf(given: Study, options: DesignOptions): Design {
  const study = completeCases(given, neededColumns(options));
  return {
    study,
    models: hypothesesOf(options).map((hypothesis) => buildModel(hypothesis, study.table, options)),
    structure: structureOf(study.table, options),
  };
}
