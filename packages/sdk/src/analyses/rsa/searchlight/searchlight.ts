import type { RunContext } from "../../../context.js";
import { apart, eachApart } from "../../../engine/keeping.js";
import { withKernel } from "../../../engine/local.js";
import type { Warning } from "../../../errors.js";
import { inputError } from "../../../errors.js";
import { sharedArray } from "../../../memory.js";
import { badOption, missingOption } from "../../../registry/options.js";
import { meanOf } from "../../../stats/linear.js";
import type { Atlas } from "../../../study/atlas.js";
import { firstIntegers } from "../../../study/rows.js";
import { spheresOf } from "../../../study/spheres.js";
import type { Study } from "../../../study/study.js";
import { writeFeatures } from "../../../study/write.js";
import { countOf } from "../../../wording.js";
import { prepareModels } from "../compare/compare.js";
import { Comparer } from "../compare/comparer.js";
import { orderAt } from "../compare/mantel.js";
import { inverseAmong, ownWeights } from "../compare/regression.js";
import { hasFloor } from "../compare/tests.js";
import type { Model } from "../models.js";
import { fileStems, type Outputs } from "../outputs.js";
import type { Patterns } from "../patterns/arrange.js";
import { conditionsOf, type Pairs, reordered } from "../rdm.js";
import type { RsaSettings } from "../result.js";
import { chanceFor, leansLeft } from "./chance.js";
import { type Findings, overConditions, overPeople } from "./findings.js";
import { panelOf } from "./maxima.js";
import { type Scan, type ScanInput, scan } from "./scan.js";

export interface Scanned {
  study: Study;
  ids: string[];
  patternsOf(person: number): Promise<Patterns>;
  /** Names the peaks. */
  atlas?: Atlas;
}

/** The t of a mean needs this many. */
const LEAST_FOR_GROUP = 3;

export const defaultDraws = (people: number): number => (people > 1 ? 5000 : 999);

const probesOf = (models: readonly Model[], settings: RsaSettings, shuffles: boolean) =>
  withKernel((kernel) => {
    const { method, partial, permutations, seed } = settings;
    const comparer = new Comparer(kernel, method, models[0].pairs.length);
    let probes = prepareModels(comparer, models);
    if (partial) {
      const inverse = method === "pearson" || method === "spearman" ? inverseAmong(comparer, probes) : undefined;
      if (!inverse)
        throw badOption("partial", true, "it with pearson or spearman, and no model that the others add up to");
      probes = probes.map((_, m, all) => comparer.combine(all, ownWeights(inverse, m)));
    }
    return { models: probes, panel: shuffles ? panelOf(kernel, probes, permutations, seed) : undefined };
  });

const shuffledModels = (models: Pairs[], draw: number, seed: number): Pairs[] =>
  models.map((pairs) => reordered(pairs, [...orderAt(conditionsOf(pairs.length), seed, draw)]));

function testFor(people: number, { permutations, correct, alpha }: RsaSettings, warnings: Warning[]) {
  if (!permutations) return "none";
  if (people === 1) {
    if (correct.some((method) => method !== "maxt")) throw badOption("correct", correct.join(), "maxt for one person");
    return "conditions";
  }
  if (2 ** people * alpha < 1) {
    const message = `The signs of ${people} people cannot give a p below ${1 / 2 ** people}, so nothing can pass correction. Test each person alone with --where.`;
    warnings.push({ code: "few-people", message });
  }
  return people < LEAST_FOR_GROUP ? "none" : "people";
}

function picked<T extends Float32Array | Int32Array>(values: T, kept: Int32Array, out: (length: number) => T): T {
  if (kept.length === values.length) return values;
  const some = out(kept.length);
  for (let at = 0; at < kept.length; at++) some[at] = values[kept[at]];
  return some;
}

export async function searchlight(
  { study, ids, patternsOf, atlas }: Scanned,
  models: readonly Model[],
  settings: RsaSettings & { searchlight: number },
  warnings: Warning[],
  context: RunContext,
): Promise<Outputs> {
  if (!models.length) throw missingOption("model", "A searchlight needs something to compare each sphere with");
  const spheres = spheresOf(study.space, settings.searchlight);
  const test = testFor(ids.length, settings, warnings);
  const { method, seed, permutations } = settings;
  const scanAll = (label: string, inputOf: (person: number) => Omit<ScanInput, "patterns" | "spheres">) =>
    apart("scan", context, (all) =>
      eachApart(ids, all, async (id, own, person) => {
        const input = { ...inputOf(person), spheres, patterns: await patternsOf(person) };
        return scan(ids.length > 1 ? `${label}: ${id}` : label, input, own);
      }),
    );
  // Kendall's tau is no product, so its shuffles would take hours. Spearman's correlation tests the same null.
  const byProxy = test === "conditions" && method === "kendall";
  const probes = await probesOf(models, settings, test === "conditions" && !byProxy);
  const scanned = await scanAll("Searchlight", (person) => ({
    ...probes,
    method,
    chance: test === "people" ? chanceFor(person, ids.length, spheres.count, seed) : undefined,
  }));
  const proxies = byProxy && (await probesOf(models, { ...settings, method: "spearman" }, true));
  const proxied = proxies && (await scanAll("Permuting conditions", () => ({ ...proxies, method: "spearman" })));
  const scans = scanned();
  const [tested] = proxied ? proxied() : scans;
  const needsShuffle = models.map(
    (_, m) => test === "people" && (hasFloor(settings) || leansLeft(scans.flatMap(({ byChance }) => byChance[m]))),
  );
  const shuffled = needsShuffle.includes(true)
    ? await scanAll("Shuffled models", (person) => ({
        method,
        models: shuffledModels(probes.models, person + 1, seed),
      }))
    : () => [];

  const failures = new Int32Array(spheres.count);
  for (const {
    maps: [map],
  } of scans)
    for (let at = 0; at < map.length; at++) failures[at] += Number(Number.isNaN(map[at]));
  const kept = firstIntegers(spheres.count).filter((centre) => !failures[centre]);
  const failed = spheres.count - kept.length;
  const why = "too few voxels, a constant pattern, or distances that do not vary";
  if (!kept.length) {
    throw inputError(
      "no-spheres",
      "--searchlight",
      `No sphere could be computed: each has ${why}.`,
      "Check the maps for a constant one, or give a larger radius.",
    );
  }
  if (failed) {
    const message = `${countOf(failed, "sphere")} could not be computed (${why}). The map "failed" marks them.`;
    warnings.push({ code: "failed-spheres", message });
  }
  const integers = (values: Int32Array) => picked(values, kept, (length) => new Int32Array(length));
  const space = { ...study.space, elements: integers(study.space.elements) };
  const names = atlas && { ...atlas, labels: integers(atlas.labels) };

  const found: Findings[] = [];
  for (const [m, { name }] of models.entries()) {
    const mapOf = ({ maps }: Scan) => picked(maps[m], kept, (length) => sharedArray(Float32Array, length));
    const rows = scans.map(mapOf);
    const table = { name: "the people", columns: [], rowCount: ids.length };
    const globalSignal = Float64Array.from(rows, meanOf);
    const fits: Study = {
      ids,
      rows,
      table,
      space,
      binary: false,
      globalSignal,
      dropped: [],
      warnings: [],
      write: study.write,
    };
    const first = m * (permutations + 1) + 1;
    const maxima = tested.maxima?.subarray(first, first + permutations);
    found.push(
      await (test === "people"
        ? overPeople(name, fits, needsShuffle[m] ? shuffled().map(mapOf) : undefined, settings, names, context)
        : overConditions(name, fits, maxima && { map: mapOf(tested), maxima }, settings, names)),
    );
  }

  const [stems, people] = [models.map(({ name }) => name), ids].map(fileStems);
  const artefacts = found.flatMap(({ layers }, m) => [
    ...Object.entries(layers).flatMap(([layer, values]) =>
      writeFeatures({ ...study, space }, `${stems[m]}_${layer}`, values),
    ),
    ...(ids.length > 1
      ? scans.flatMap(({ maps }, at) => writeFeatures(study, `people/${stems[m]}/${people[at]}`, maps[m]))
      : []),
  ]);
  const layers = found.flatMap(({ layers }, m) =>
    Object.entries(layers).map(([layer, values]) => [`${layer}_${m + 1}`, values]),
  );
  const meanSize = scans[0].members / spheres.count;
  return {
    fields: {
      models: [],
      comparisons: [],
      searchlight: { centres: kept.length, failed, meanSize, test, models: found.map(({ model }) => model) },
    },
    maps: { space, layers: Object.fromEntries(layers) },
    artefacts: [...artefacts, ...(failed ? writeFeatures(study, "failed", failures, 0) : [])],
  };
}
