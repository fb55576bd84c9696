// First-level residuals, whose covariance whitens the patterns.

import type { RunContext } from "../../../context.js";
import { inputError } from "../../../errors.js";
import { primarySources } from "../../../formats/open-maps.js";
import type { Source } from "../../../formats/source.js";
import { entitiesOf } from "../../../study/people/entities.js";
import { keysOf } from "../../../study/people/ids.js";
import { hasSubject } from "../../../study/people/stacked-tables.js";
import type { StudySettings } from "../../../study/specs.js";
import type { Study } from "../../../study/study.js";
import type { Residuals } from "../patterns/arrange.js";
import { fromFiles, groupsOf, type PatternSources } from "./files.js";
import { holdsMany } from "./patterns.js";
import { loadStack, rowsOn } from "./stacks.js";

/** Returns a function that reads one person's residuals, found by the sub- in their paths. */
export function residualReader(
  sources: PatternSources & { residuals: Source[] },
  study: Study,
  settings: StudySettings,
  context: RunContext,
) {
  const groups = groupsOf(primarySources(sources.residuals));
  const owners = groups.map(([{ name }]) => entitiesOf(name).get("sub"));
  const asked = new Set<string>();
  return async (id: string): Promise<Residuals> => {
    asked.add(id);
    const isUnnamed = new Set(owners).size === 1 && asked.size === 1 && (!owners[0] || !hasSubject(study.table));
    const own = groups.filter((_, at) => isUnnamed || new Set(keysOf([`sub-${owners[at]}`, id]).keys).size === 1);
    const grouped: Residuals[number][] = [];
    // SPM and extract write a file for each volume.
    if (own.length > 1 && !(await holdsMany(own[0][0], settings))) {
      const volumes = await fromFiles(own, undefined, sources, { ...settings, where: undefined }, context);
      grouped.push(rowsOn({ ...volumes, name: own[0][0].name }, study, "the patterns", context));
    } else {
      for (const files of own)
        grouped.push(rowsOn(await loadStack(files, sources, settings, context), study, "the patterns", context));
    }
    if (grouped.flat().length > grouped.length + 1) return grouped;
    throw inputError(
      "no-residuals",
      id,
      `--residuals has too few for ${id}.`,
      "Give each person's, with sub-ID in the path.",
    );
  };
}
