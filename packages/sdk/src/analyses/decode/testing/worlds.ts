// Small studies with a known signal, and with the dependence that a careless decoder would exploit.
import type { Layout } from "../../../formats/layout.js";
import { randomAt } from "../../../resampling/random.js";
import { createStudy, type StudyArrays } from "../../../study/from-arrays.js";

export const TRAPS = {
  none: {},
  siblings: { family: "family" },
  sites: { site: "site" },
  confound: { covariates: "age" },
  drift: { run: "run" },
  people: { subject: "person" },
};

/** `score` is the target, and `group` its tertile or half. The first `planted` features follow it. */
export function world({
  seed = 0,
  samples = 40,
  features = 24,
  planted = 0,
  strength = 1,
  classes = 2,
  trap = "none",
  global = 0,
  layout = undefined as Layout | undefined,
}) {
  const random = randomAt(seed, `decoding world ${trap}`, 0);
  const normals = (count: number) => Array.from({ length: count }, () => random.normal());
  const sizes: Record<string, number> = { siblings: 2, people: 4, sites: samples / 5, drift: samples / 5 };
  const size = sizes[trap] ?? 1;
  const blocks = Array.from({ length: samples }, (_, i) => Math.floor(i / size));
  const [levels, prints] = [normals(samples), blocks.map(() => normals(features))];
  const [own, age, slope] = [normals(samples), normals(samples), normals(features)];
  const shares = ["siblings", "sites", "people"].includes(trap);
  if (trap === "drift") for (let i = 1; i < samples; i++) if (i % size) own[i] = 0.7 * own[i - 1] + 0.7 * own[i];
  const score = own.map((value, i) => {
    if (trap === "people") return levels[blocks[i]];
    return value + (shares ? levels[blocks[i]] : 0) + (trap === "confound" ? age[i] : 0);
  });
  const maps = score.map((value, i) =>
    normals(features).map((noise, v) => {
      const drift = trap === "drift" ? (slope[v] + prints[blocks[i]][v]) * ((2 * (i % size)) / size - 1) : 0;
      const nuisance = shares || trap === "drift" ? prints[blocks[i]][v] : trap === "confound" ? age[i] * slope[v] : 0;
      return Math.fround(noise + drift + nuisance + value * (global + (v < planted ? strength * (v % 2 ? 1 : -1) : 0)));
    }),
  );
  const sorted = score.toSorted((a, b) => a - b);
  const cuts = Array.from({ length: classes - 1 }, (_, at) => sorted[Math.floor(((at + 1) * samples) / classes)]);
  const codes = score.map((value) => cuts.filter((cut) => value >= cut).length);
  const names: Record<string, string> = { siblings: "family", sites: "site", drift: "run", people: "person" };
  const columns = {
    score,
    group: codes.map((code) => `c${code}`),
    age,
    fold: score.map((_, i) => i % 5),
    [names[trap] ?? "block"]: blocks,
  };
  const withColumns = (more: StudyArrays["columns"]) => createStudy({ maps, columns: { ...columns, ...more }, layout });
  return { maps, score, codes, age, blocks, study: withColumns({}), withColumns };
}
