// The maps and tables that go beside the result.
import type { Artefact } from "../../formats/source.js";
import { tableArtefact } from "../../formats/tables/write.js";
import type { MapSet, Study } from "../../study/study.js";
import { writeFeatures } from "../../study/write.js";
import type { Analysed } from "./effect.js";
import { type Method, statisticAt } from "./inference/test.js";

const suffixOf = (index: number) => (index ? `_${index + 1}` : "");

function layersOf({ model, inference, findings, estimates }: Analysed, methods: Method[]): MapSet["layers"] {
  const { r, statistic, mean, tfce, p } = inference;
  const clusters = new Float32Array(r.length);
  for (const [index, members] of findings.members.entries()) {
    for (const feature of members) clusters[feature] = findings.clusters[index].id;
  }
  const t = new Float32Array(r.length);
  for (let i = 0; i < t.length; i++) t[i] = statisticAt(statistic[i], model);
  const layers: MapSet["layers"] = {
    r,
    t,
    clusters,
    passed: findings.passed,
    mean,
  };
  for (const method of methods) if (p[method]) layers[`p_${method}`] = new Float32Array(p[method]);
  if (tfce) layers.tfce = tfce;
  if (estimates?.chosen) layers.chosen = estimates.chosen;
  return layers;
}

export function mapsOf(study: Study, scores: Analysed[], methods: Method[]): MapSet {
  const layers = scores.flatMap((score, index) =>
    Object.entries(layersOf(score, methods)).map(([name, values]) => [name + suffixOf(index), values]),
  );
  return { space: study.space, layers: Object.fromEntries(layers) };
}

function mapArtefacts(study: Study, { layers }: MapSet): Artefact[] {
  return Object.entries(layers).flatMap(([name, values]) => {
    if (/^(passed|mean)/.test(name)) return [];
    return name.startsWith("clusters")
      ? writeFeatures(study, name, new Int32Array(values), 0)
      : writeFeatures(study, name, values);
  });
}

function scoreArtefacts({ ids }: Study, scores: Analysed[]): Artefact[] {
  return scores.flatMap(({ effect: { heldOut }, model }, index) => {
    if (!heldOut) return [];
    const { brain, score } = heldOut.points;
    const header = ["participant_id", "score", "adjusted_score", "held_out_region_score"];
    return [
      tableArtefact(`held_out_scores${suffixOf(index)}.tsv`, header, () =>
        ids.map((id, i) => [id, model.score[i], score[i], brain[i]]),
      ),
    ];
  });
}

export const artefactsOf = (study: Study, scores: Analysed[], maps: MapSet): Artefact[] => [
  ...mapArtefacts(study, maps),
  ...scoreArtefacts(study, scores),
];
