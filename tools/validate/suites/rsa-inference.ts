import { createStudy, type Layout, rsa } from "@truer/sdk";
import { fit, matched, normals, rdmOf, streamOf, times } from "../rsa/worlds.js";
import type { Suite } from "../suite.js";

const rejects = (p: number | null | undefined) => Number(p ?? 0) <= 0.05;
const permutations = 99;

/** The data follow `known`, and have nothing to do with `unrelated`. */
async function nullModels(index: number) {
  const random = streamOf("null models", index);
  const [known, unrelated] = times(2, () => normals(20, random));
  const brain = rdmOf("brain", matched(known, 0.7, random), normals(20, random));
  const models = Object.entries({ known, unrelated }).map(([name, ratings]) => ({ name, ratings }));
  const [, alone] = (await fit([brain], models, { permutations, seed: index })).models;
  const twins = times(2, (at) => ({ name: `twin ${at}`, ratings: matched(known, 0.8, random) }));
  const { comparisons } = await fit([brain], twins);
  return {
    Mantel: rejects(alone.p),
    MDS: rejects(alone.mds?.p),
    partial: rejects(alone.partial?.p),
    "equal models": rejects(comparisons[0].p),
  };
}

const layout: Layout = {
  kind: "volume",
  grid: { shape: [5, 4, 3], oriented: true, affine: times(4, (i) => times(4, (j) => Number(i === j))) },
};

async function nullMaps(index: number) {
  const random = streamOf("null maps", index);
  const studyOf = (people: number) => {
    const columns = {
      condition: times(8 * people, (row) => row % 8),
      subject: times(8 * people, (row) => Math.floor(row / 8)),
    };
    return createStudy({ maps: times(8 * people, () => normals(60, random)), columns, layout });
  };
  const options = { models: [{ name: "m", ratings: normals(8, random) }], permutations, seed: index };
  const peakP = async (people: number) =>
    (await rsa(studyOf(people), { ...options, searchlight: 1.5 })).result.searchlight?.models[0].peak.pFwe;
  const atlas = { name: "thirds", labels: Int32Array.from(times(60, (at) => 1 + (at % 3))), names: {} };
  const { regions = [] } = (await rsa(studyOf(8), { ...options, atlas })).result;
  return {
    "searchlight, one person": rejects(await peakP(1)),
    "searchlight, 8 people": rejects(await peakP(8)),
    "any of 3 regions": regions.some(({ models }) => rejects(models[0].pFwe)),
    "sign flips over people": rejects(regions[0].models[0].pPeople),
  };
}

export default {
  description: "The error rate of each RSA test.",
  async *run(v) {
    yield {
      title: "False alarms among matrices",
      checks: await v.falseAlarms("20 conditions", nullModels, { exact: ["Mantel", "MDS"] }),
    };
    yield {
      title: "False alarms in maps of noise",
      checks: await v.falseAlarms("8 conditions", nullMaps, { exact: true }),
    };
  },
} satisfies Suite;
