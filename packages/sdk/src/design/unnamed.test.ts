import { describe, expect, test } from "vitest";
import { apply } from "../analyses/apply/apply.js";
import { correlate } from "../analyses/correlate/correlate.js";
import { simulated } from "../analyses/correlate/testing/studies.js";
import { decode } from "../analyses/decode/decode.js";
import { replicate } from "../analyses/replicate/replicate.js";
import { sourceOf } from "../formats/source.js";
import { createStudy } from "../study/from-arrays.js";
import { loadStudy } from "../study/load.js";
import { designOf } from "./design.js";
import { findGroups } from "./unnamed.js";

const { maps, score, withColumns } = simulated({ people: 40 });
const each = (cellOf) => score.map((_, person) => cellOf(person));
const pairs = each((person) => 101 + (person >> 1));
const site = each((person) => 1 + (person % 3));
const bySite = each((person) => score[person] + 3 * (person % 3 === 1));
const found = (columns, options = {}) => findGroups(withColumns(columns), { score: ["score"], ...options }).groups;
const QUICK = { permutations: 49, repeats: 2 };
const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe("a column of families", () => {
  test.each(["family", "Family_ID", "famid", "rel_family_id", "FID", "subject_id"])("is found as %s", (name) => {
    expect(found({ [name]: pairs }).family).toBe(name);
  });

  test("brings its column of zygosity", () => {
    expect(found({ family: pairs, Zygosity: each((person) => (person < 20 ? "MZ" : "DZ")) }).familyType).toBe(
      "Zygosity",
    );
  });

  test.each([
    ["a history", { family: each((person) => (person % 2 ? "yes" : "no")) }],
    ["a scale", { family: each((person) => 1 + (person >> 1) / 4) }],
    ["of unrelated people", { family_id: each((person) => person) }],
    ["one value", { FID: each(() => 0) }],
    ["a diagnosis", { patient: each((person) => person % 2) }],
  ])("is not one that is %s", (_, columns) => {
    expect(found(columns).family).toBeUndefined();
  });

  test("is left alone when the model uses it, or on request", () => {
    expect(found({ family: pairs }, { covariates: ["family"] }).family).toBeUndefined();
    expect(found({ family: pairs }, { ignoreGroups: true }).family).toBeUndefined();
  });
});

describe("a column of sites", () => {
  test("is used only if the score differs between them", () => {
    expect(found({ site }).site).toBeUndefined();
    expect(found({ site, score: bySite }).site).toBe("site");
    expect(found({ site, score: bySite }, { ignoreGroups: true }).site).toBeUndefined();
    expect(found({ site }, { score: [], oneSample: true }).site).toBeUndefined();
  });

  test("is not needed when a covariate accounts for the difference", () => {
    const scanner = site.map((own) => (own === 2 ? "new" : "old"));
    expect(found({ site, scanner, score: bySite }, { covariates: ["scanner"] }).site).toBeUndefined();
  });

  test("is no straight line when its digits are among the covariates", () => {
    const [model] = designOf(withColumns({ site }), { score: ["score"], covariates: ["site"] }).models;
    expect(model.covariateNames).toEqual(["site = 2", "site = 3"]);
  });

  test("stops the run when it decides the score", () => {
    const group = site.map((own) => (own === 2 ? "patient" : "control"));
    expect(() => found({ site, group }, { score: ["group"] })).toThrow(/taken as --site.*determined.*--ignore-groups/);
  });
});

test("every analysis gives what it gives when the columns are named", async () => {
  const study = withColumns({ family_id: pairs, site, score: bySite });
  const trained = await correlate(withColumns({}), { score: "score", ...QUICK });
  const frozen = JSON.parse(new TextDecoder().decode(await trained.artefacts.at(-1).bytes()));
  for (const run of [
    (named) => correlate(study, { score: "score", ...QUICK, ...named }),
    (named) => decode(study, { target: "score", ...QUICK, curves: false, ...named }),
    (named) => replicate(study, { score: "score", resamples: 5, permutations: 0, ...named }),
    (named) => apply(frozen, study, { permutations: 49, ...named }),
  ]) {
    const [unasked, asked] = [(await run({})).result, (await run({ family: "family_id", site: "site" })).result];
    expect(codes(unasked)).toEqual(["found-family", "found-site", ...codes(asked)]);
    expect({ ...unasked, warnings: [], timing: {} }).toEqual({ ...asked, warnings: [], timing: {} });
  }
});

test("a table of features does not offer groups or age as features", async () => {
  const rows = score.map((own, at) =>
    [`sub-${at}`, own, pairs[at], site[at], 20 + at, maps[at][0], maps[at][1]].join(),
  );
  const table = [sourceOf("all.csv", ["id,score,family,site,Age,left,centre", ...rows].join("\n"))];
  const { space } = await loadStudy({ maps: table, table }, { needs: ["score"] });
  expect(space.layout.names).toEqual(["left", "centre"]);
  const asked = await loadStudy({ maps: table, table }, { needs: ["score"], features: "*,age" });
  expect(asked.space.layout.names).toEqual(["Age", "left", "centre"]);
});

describe("identical maps", () => {
  const twice = (values) => [...values, ...values];

  test("cannot predict each other", async () => {
    const study = createStudy({ maps: twice(maps), columns: { score: twice(score.toReversed()) } });
    for (const { result } of [
      await correlate(study, { score: "score", select: "top:20", ...QUICK }),
      await decode(study, { target: "score", ...QUICK, curves: false }),
    ]) {
      expect(codes(result)).toEqual(["joined-copies"]);
      expect(result.heldOut.p).toBeGreaterThan(0.05);
      expect(result.heldOut.r).toBeLessThan(0.25);
    }
  });

  test("are independent on request, as draws from a population are", () => {
    const study = createStudy({ maps: twice(maps), columns: { score: twice(score) } });
    expect(designOf(study, { score: ["score"], ignoreGroups: true }).structure.units).toHaveLength(80);
  });

  test("join their families", () => {
    const study = createStudy({ maps: maps.with(7, maps[0]), columns: { score, pairs } });
    expect(designOf(study, { score: ["score"], family: "pairs" }).structure.units[0]).toEqual([0, 1, 6, 7]);
  });

  test("are chance among coarse binary maps", () => {
    const boxes = each((person) => Array.from({ length: 40 }, (_, at) => Number(at < 12 + (person % 5))));
    expect(
      designOf(createStudy({ maps: boxes, columns: { score } }), { score: ["score"] }).structure.units,
    ).toHaveLength(40);
  });

  test("in two runs stop a decoder", async () => {
    const study = createStudy({ maps: maps.with(39, maps[0]), columns: { score, chunks: each((at) => at >> 3) } });
    await expect(decode(study, { target: "score", ...QUICK })).rejects.toThrow(
      "1 and 40 have identical maps but not the same run",
    );
  });
});
