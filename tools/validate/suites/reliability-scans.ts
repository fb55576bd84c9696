import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { CorrelateResult, ReliabilityResult } from "@truer/sdk";
import { fileSource } from "@truer/sdk/node";
import { simulateScans } from "../../../packages/sdk/src/analyses/extract/testing/scans.js";
import { intraclass } from "../../../packages/sdk/src/analyses/reliability/icc.js";
import { openMaps } from "../../../packages/sdk/src/formats/open-maps.js";
import { tsvText } from "../../../packages/sdk/src/formats/tables/write.js";
import { meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { atLeast, atMost, recorded, type Suite, truer, type Validation, within } from "../suite.js";

const KINDS = { level: [4, 1, 0], pattern: [4, 0, 1], noise: [24, 0, 0] };
const parcels = Object.entries(KINDS).flatMap(([kind, [count, mean, spread]]) =>
  Array.from({ length: count }, (_, at) => ({ name: `${kind}${at + 1}`, mean, spread })),
);
const SIDE = 4;
const PEOPLE = 28;
/** Three standard errors of the mean ICC of the noise parcels, which are independent. */
const AROUND_ZERO = 3 / Math.sqrt((PEOPLE - 1) * KINDS.noise[0]);

async function parcelValues(path: string): Promise<number[]> {
  let values: number[] = [];
  for await (const map of (await openMaps(await fileSource(path))).maps())
    values = parcels.map((_, at) => map[at * SIDE ** 2]);
  return values;
}

const over = (kind: keyof typeof KINDS, values: number[]) =>
  values.filter((_, at) => parcels[at].name.startsWith(kind));

/** Writes a study, takes it to maps of parcels, and reads those back. */
async function fourWays(v: Validation, runs: number, trials: number) {
  const folder = await v.scratch();
  const at = (...parts: string[]) => join(folder, ...parts);
  const { files, ids, amplitudes } = simulateScans({ people: PEOPLE, side: SIDE, parcels, noise: 0.2, runs, trials });
  const scores = ids.map((id, person) => [id, meanOf(amplitudes[person])]);
  files.set("scores.tsv", tsvText(["participant_id", "score"], scores));
  for (const [name, content] of files) {
    await mkdir(dirname(at(name)), { recursive: true });
    await writeFile(at(name), content);
  }
  const truth = intraclass([0, 1].map((session) => amplitudes.map((own) => own[session]))).consistency;
  const common = ["--atlas", at("atlas.nii"), "--contrast", "hard,easy"];
  const scans = ["--bold", at("fmriprep"), "--events", at("bids"), ...common];
  await truer("reliability", ...scans, "--noise", "normal", "--out", at("four-ways"));
  const [meanIcc, ldaIcc, meanModel, ldaModel, ...lows] = await Promise.all(
    ["mean_icc", "lda_icc", "mean_model", "lda_model", "mean_model_low", "lda_model_low"].map((name) =>
      parcelValues(at("four-ways", "maps", `${name}.nii.gz`)),
    ),
  );
  const aboveZero = lows.flatMap((each) => over("noise", each)).filter((low) => low > 0).length;
  const checks = [
    recorded("ICC of the people's true amplitudes", truth),
    within("Parcels that rise as a whole: mean, model", meanOf(over("level", meanModel)), truth, 0.1),
    atMost("Parcels with a pattern: mean, ICC", meanOf(over("pattern", meanIcc)), meanOf(over("pattern", ldaIcc))),
    within("Noise: mean, ICC", meanOf(over("noise", meanIcc)), 0, AROUND_ZERO),
    within("Noise: LDA, ICC", meanOf(over("noise", ldaIcc)), 0, AROUND_ZERO),
    // Of 48 intervals, 1.2 are expected above zero, and more than 5 once in 800 studies.
    atMost("Noise: model intervals above zero, of 48", aboveZero, 5),
  ];
  const ofLda = Object.entries({
    "Parcels that rise as a whole: LDA, model": meanOf(over("level", ldaModel)),
    "Parcels with a pattern: LDA, model": meanOf(over("pattern", ldaModel)),
    "Parcels with a pattern: LDA, ICC": meanOf(over("pattern", ldaIcc)),
  });
  return { at, common, scans, truth, meanIcc, ldaIcc, checks, ofLda };
}

export default {
  description: "Simulated two-session scans with a known reliability, taken to parcel maps by the command line.",
  async *run(v) {
    const long = await fourWays(v, 6, 36);
    yield {
      title: "From scans to maps of parcels, 6 runs of 36 trials",
      checks: [...long.checks, ...long.ofLda.map(([name, value]) => within(name, value, long.truth, 0.1))],
    };
    const { at, common, scans, truth, meanIcc, ldaIcc, checks, ofLda } = await fourWays(v, 3, 24);
    yield {
      title: "The same with 3 runs of 24, where error in the weights holds the LDA score down",
      checks: [...checks, ...ofLda.map(([name, value]) => recorded(name, value))],
    };

    await truer("extract", ...scans, "--out", at("first"));
    const quick = ["--no-hierarchical"];
    const [test, retest] = [1, 2].map((session) => at("first", "sessions", "hardVsEasy", `ses-${session}`));
    const ofMaps = await truer<ReliabilityResult>(
      "reliability",
      "--test",
      test,
      "--retest",
      retest,
      "--atlas",
      at("atlas.nii"),
    );
    const tables = ["--trials", at("first", "parcels", "trials"), "--value", "level*", "--contrast", "hard,easy"];
    const ofTables = await truer<ReliabilityResult>("reliability", ...tables, ...quick);
    const ofPatterns = await truer<ReliabilityResult>(
      "reliability",
      "--patterns",
      at("first", "trials.tsv"),
      ...common,
      ...quick,
    );
    const iccsOf = (measures: ReliabilityResult["regions"] = []) =>
      measures.map(({ icc }) => icc?.consistency ?? Number.NaN);
    const largestGap = (found: number[], wanted: number[]) =>
      Math.max(...wanted.map((value, at) => Math.abs(value - found[at])));
    const scores = [
      "--table",
      `${at("scores.tsv")},${at("first", "quality.tsv")}`,
      "--score",
      "score",
      "--permutations",
      "200",
    ];
    const correlate = (...maps: string[]) =>
      truer<CorrelateResult>("correlate", "--maps", at("first", ...maps), ...scores);
    yield {
      title: "What extract saves, read as it is",
      checks: [
        within("Session maps: ICC of the parcels that rise", meanOf(over("level", iccsOf(ofMaps.regions))), truth, 0.1),
        within("Session maps: ICC of noise", meanOf(over("noise", iccsOf(ofMaps.regions))), 0, AROUND_ZERO),
        atMost(
          "Parcel tables against scans: largest gap in ICC",
          largestGap(iccsOf(ofTables.regions), over("level", meanIcc)),
          1e-4,
        ),
        atMost(
          "Trial maps against scans: largest gap in ICC",
          largestGap(iccsOf(ofPatterns.comparison?.lda), ldaIcc),
          1e-4,
        ),
        atLeast(
          "People's maps against their true amplitude: held-out r",
          (await correlate("people", "hardVsEasy")).heldOut?.r ?? 0,
          0.95,
        ),
        atLeast(
          "The same from the parcel table",
          (await correlate("parcels", "people", "hardVsEasy.tsv")).heldOut?.r ?? 0,
          0.95,
        ),
      ],
    };
  },
} satisfies Suite;
