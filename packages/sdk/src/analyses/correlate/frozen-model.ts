// The region picked from everyone, stored so that a new cohort can test it unchanged. It holds no participant's data.
import type { Layout } from "../../formats/layout.js";
import { type Artefact, textArtefact } from "../../formats/source.js";
import { flag, type Infer, list, number, object, oneOf, optional, text } from "../../registry/schema.js";
import { elementsOf, runsOf } from "../../study/runs.js";
import type { Space, Study } from "../../study/study.js";
import { version } from "../../version.js";
import type { Analysed } from "./effect.js";
import { type CorrelateSettings, trainingSchema } from "./result.js";

export const MODEL_FORMAT = 1;
export const MODEL_NAME = "model.json";

export const frozenModelSchema = object({
  analysis: oneOf(["correlate"]),
  formatVersion: number(),
  version: text(),
  design: object({
    score: optional(text()),
    covariates: optional(list(text())),
    formula: optional(text()),
    oneSample: flag(),
    method: oneOf(["pearson", "rank"]),
    groups: optional(list(text(), "Positive means higher in the second")),
    site: optional(text()),
    family: optional(text()),
  }),
  maps: object({ binary: flag(), paired: flag(), zeroIsData: flag(), smooth: optional(number()) }),
  training: trainingSchema,
  layout: object({ kind: oneOf(["volume", "surface", "edges", "list"]) }),
  elements: list(number(), "The analysed elements of the layout, as runs: start, end, start, end"),
  features: list(number(), "The region, as positions among those elements"),
  weights: list(number(), "A person's score is the sum of weight times value"),
});

export type FrozenModel = Infer<typeof frozenModelSchema>;

export function freeze(study: Study, { effect, model, estimates }: Analysed, settings: CorrelateSettings): Artefact[] {
  const { circular, heldOut } = effect;
  if (!estimates || !circular) return [];
  const { score, covariates, formula, oneSample, method, site, family, select } = settings;
  const frozen = (): FrozenModel => ({
    analysis: "correlate",
    formatVersion: MODEL_FORMAT,
    version,
    design: { score: score?.[0], covariates, formula, oneSample, method, groups: model.groups, site, family },
    maps: {
      binary: study.binary,
      paired: Boolean(study.paired),
      zeroIsData: study.minPeople !== undefined,
      smooth: study.smooth,
    },
    training: { subjects: study.ids.length, select, circularR: circular.r, heldOutR: heldOut?.r },
    layout: study.space.layout,
    elements: [...runsOf(study.space.elements)],
    features: [...estimates.region.features],
    weights: [...estimates.region.signs],
  });
  const plain = (_: string, value: unknown) => (value instanceof Int32Array ? [...value] : value);
  return [textArtefact(MODEL_NAME, () => `${JSON.stringify(frozen(), plain)}\n`)];
}

const INDEX_LISTS = ["vertices", "voxels", "from", "to"];

export function spaceOf({ layout, elements }: FrozenModel): Space {
  const typed = (key: string, value: number[]) => (INDEX_LISTS.includes(key) ? Int32Array.from(value) : value);
  return {
    layout: JSON.parse(JSON.stringify(layout), typed) as Layout,
    elements: elementsOf(Int32Array.from(elements)),
  };
}
