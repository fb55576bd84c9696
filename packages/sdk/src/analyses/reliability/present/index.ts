import { those } from "../../../collections.js";
import type { Presentation, Section } from "../../../report/presentation.js";
import type { MapSet } from "../../../study/study.js";
import { presentComparison } from "../patterns/present.js";
import type { ReliabilityResult } from "../result.js";
import { headline } from "./headline.js";
import { mapSection, regionSection } from "./many-measures.js";
import { methodsOf } from "./methods.js";
import { oneMeasureSections } from "./one-measure.js";
import { measureName } from "./words.js";

function incomplete({ dropped, hierarchical }: ReliabilityResult): Section {
  const table = {
    kind: "table" as const,
    id: "incomplete",
    caption: `People who are left out${hierarchical ? " of the ICC. The model still uses any whole session of theirs" : ""}.`,
    columns: [{ label: "Person" }, { label: "Reason" }],
    rows: dropped.map(({ id, reason }) => [id, reason]),
    shown: 10,
  };
  return { title: "Incomplete data", blocks: dropped.length ? [table] : [] };
}

/** Without `maps` there is no brain figure; all else is the same. */
export function present(result: ReliabilityResult, maps?: MapSet): Presentation {
  if (result.comparison) {
    const { sections, ...rest } = presentComparison(result, result.comparison, maps);
    return { ...rest, sections: [...sections, incomplete(result)].filter(({ blocks }) => blocks.length) };
  }
  const several = result.maps || result.regions;
  const sections = [
    ...(several ? those([result.maps && mapSection(result, maps), regionSection(result)]) : oneMeasureSections(result)),
    incomplete(result),
  ];
  return {
    title: `Reliability of ${several ? result.name : measureName(result)}`,
    headline: headline(result),
    sections: sections.filter(({ blocks }) => blocks.length),
    ...methodsOf(result),
  };
}
