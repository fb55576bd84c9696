import { describe, expect, test } from "vitest";
import { decodeText } from "../../formats/bytes.js";
import { giftiWriter } from "../../formats/gifti/write.js";
import { encodeNifti } from "../../formats/nifti/write.js";
import { sourceOf } from "../../formats/source.js";
import { dot, meanOf } from "../../stats/linear.js";
import { reopen, storedArtefacts } from "../../stored/result.js";
import { loadStudy } from "../../study/load.js";
import { extract } from "./index.js";
import { filesOf, mapIn } from "./testing/outputs.js";
import { type Files, gridOf, inputsOf, runImage, simulateScans, sourcesOf, TR } from "./testing/scans.js";

const small = simulateScans({ people: 2, runs: 2, trials: 12 });
const RUN = "sub-02/ses-1/func/sub-02_ses-1_task-stroop_run-2";
const BOLD = `fmriprep/${RUN}_space-MNI_desc-preproc_bold.nii`;
const EVENTS = `bids/${RUN}_events.tsv`;
const CONFOUNDS = `fmriprep/${RUN}_desc-confounds_timeseries.tsv`;
const textIn = (name: string) => small.files.get(name) as string;
const valuesIn = (name: string) => new Float32Array((small.files.get(name) as Uint8Array).slice(352).buffer);

function extractWith(changes: Record<string, Uint8Array | string | undefined> = {}, options = {}) {
  const files: Files = new Map(small.files);
  for (const [name, content] of Object.entries(changes))
    content === undefined ? files.delete(name) : files.set(name, content);
  return extract(inputsOf(files), options);
}
const lastRun = /run-contrasts.*sub-02_ses-1_run-2/;

test("a person's contrast is their true effect, through drift, motion and jolts", async () => {
  const { files, amplitudes, pattern } = simulateScans({ people: 2, noise: 0.05 });
  const { result, artefacts } = await extract(inputsOf(files), { contrast: ["hard", "easy"] });
  for (const session of [0, 1]) {
    const map = await mapIn(artefacts, new RegExp(`^sessions/hardVsEasy/.*sub-02_ses-${session + 1}`));
    // The mean that percentages are taken of includes the response and the drift, which is worth a few percent.
    expect(Math.abs(dot(map, pattern) / dot(pattern, pattern) / amplitudes[1][session] - 1)).toBeLessThan(0.03);
    expect(Math.abs(meanOf(map.subarray(32)))).toBeLessThan(0.1);
  }
  expect(meanOf(result.runs.map(({ autocorrelation }) => autocorrelation))).toBeCloseTo(0.3, 1);
  expect(result.runs.some(({ censored }) => censored)).toBe(true);
});

test("the tables of maps load as studies, and the saved result opens", async () => {
  const outcome = await extractWith();
  const files = await filesOf([...outcome.artefacts, ...storedArtefacts(outcome)]);
  const options = { id: "map_id", where: "participant_id = sub-02" };
  expect((await loadStudy({ table: sourcesOf(files, /^runs\.tsv/) }, options)).ids).toHaveLength(8);
  const trials = await loadStudy({ table: sourcesOf(files, /^trials\.tsv/) }, { id: "map_id" });
  expect(trials.ids).toHaveLength(outcome.result.conditions.reduce((sum, each) => sum + each.trials, 0));
  expect(trials.table.columns.map(({ name }) => name)).toContain("correct");
  const { presentation } = await reopen(
    ...(["result", "maps"].map((name) => sourcesOf(files, new RegExp(`^${name}\\.`))[0]) as [never, never]),
  );
  expect(presentation.sections[0].blocks.map(({ kind }) => kind)).toContain("brain");
});

test("maps that were let go are made again bit for bit, unless the scans have changed", async () => {
  const [kept, remade] = await Promise.all([512, 0].map((keep) => extractWith({}, { keep })));
  const bytes = await Promise.all(remade.artefacts.map((artefact) => artefact.bytes()));
  for (const [at, artefact] of kept.artefacts.entries()) {
    expect(Buffer.compare(await artefact.bytes(), bytes[at]), artefact.name).toBe(0);
  }
  const image = (small.files.get(BOLD) as Uint8Array).slice();
  const { artefacts } = await extractWith({ [BOLD]: image }, { keep: 0 });
  new Float32Array(image.buffer, 352).reverse();
  await expect(mapIn(artefacts, lastRun)).rejects.toThrow(/have changed/);
});

test("two hemispheres give what the same numbers give as a volume", async () => {
  const values = valuesIn(BOLD);
  const files: Files = new Map([
    [EVENTS, textIn(EVENTS)],
    [CONFOUNDS, textIn(CONFOUNDS)],
  ]);
  for (const [side, letter] of ["L", "R"].entries()) {
    const write = giftiWriter({ length: 24, extension: "func.gii" });
    const images = Array.from({ length: values.length / 48 }, (_, image) =>
      values.slice(48 * image + 24 * side).subarray(0, 24),
    );
    const texts = await Promise.all(images.map(async (image) => decodeText(await write("x", image)[0].bytes())));
    const arrays = texts.map((text) => /<DataArray .*<\/DataArray>/s.exec(text)?.[0]).join("");
    files.set(
      `fmriprep/${RUN}_hemi-${letter}_space-fsaverage5_bold.func.gii`,
      `<GIFTI Version="1.0">${arrays}</GIFTI>`,
    );
  }
  const { artefacts } = await extract(inputsOf(files), { tr: TR });
  const right = await mapIn(artefacts, /run-contrasts.*hemi-R/);
  expect(right).toEqual((await mapIn((await extractWith()).artefacts, lastRun)).slice(24));
  const saved = await filesOf(artefacts);
  const study = await loadStudy(
    { table: sourcesOf(saved, /^trials\.tsv/), maps: sourcesOf(saved, /^trials\//) },
    { id: "map_id" },
  );
  expect(study.space.elements).toHaveLength(48);
});

describe("files as people save them give the same map", () => {
  const [header, ...rows] = textIn(EVENTS).trim().split("\n");
  const flipped = {
    ...small.grid,
    affine: small.grid.affine.map((row, axis) => (axis ? row : row.map((value) => -value))),
  };
  const mirrored = valuesIn(BOLD).map((_, at, all) => all[at + 3 - 2 * (at % 4)]);
  test.each<[string, Parameters<typeof extractWith>[0], object?]>([
    [
      "events out of order and in capitals",
      { [EVENTS]: [header, ...rows.toReversed()].join("\r\n").replaceAll("hard", "hARD") },
    ],
    ["run-02 for run-2", { [EVENTS]: undefined, [EVENTS.replace("run-2", "run-02")]: textIn(EVENTS) }],
    ["a grid stored right to left", { [BOLD]: runImage(flipped, mirrored, TR) }],
    [
      "the repetition time in a sidecar",
      { [BOLD]: runImage(small.grid, valuesIn(BOLD)), [BOLD.replace(".nii", ".json")]: '{"RepetitionTime": 1.2}' },
    ],
    [
      "a wrong header that is overruled",
      { [BOLD]: runImage(small.grid, valuesIn(BOLD), 1) },
      { tr: TR, forceTr: true },
    ],
    ["late events that are trimmed", { [EVENTS]: `${textIn(EVENTS)}300\t0\thard\t1\n` }, { trimEvents: true }],
    [
      "a clock that starts later",
      {
        [EVENTS]: [header, ...rows.map((row) => row.replace(/^[\d.]+/, (onset) => String(Number(onset) + 0.5)))].join(
          "\n",
        ),
        [BOLD.replace(".nii", ".json")]: '{"StartTime": 0.5}',
      },
    ],
  ])("%s", async (_, changes, options) => {
    const [clean, changed] = await Promise.all([extractWith(), extractWith(changes, options)]);
    const [expected, map] = await Promise.all(
      [clean, changed].map(({ artefacts }) => mapIn(artefacts, new RegExp(lastRun, "i"))),
    );
    for (const [voxel, value] of map.entries()) expect(value).toBeCloseTo(expected[voxel], 4);
  });
});

test("onsets that count images are refused until the unit is given", async () => {
  const tr = 2;
  const options = { tr, forceTr: true };
  const inUnit = (unitS: number) =>
    Object.fromEntries(
      [...small.files.keys()]
        .filter((name) => name.endsWith("_events.tsv"))
        .map((name) => [name, textIn(name).replace(/^[\d.]+/gm, (onset) => String((Number(onset) / TR) * unitS))]),
    );
  await expect(extractWith(inUnit(1), options)).rejects.toThrow("--event-unit images");
  const [seconds, images] = await Promise.all(
    [extractWith(inUnit(tr), options), extractWith(inUnit(1), { ...options, eventUnit: "images" })].map(
      async (outcome) => mapIn((await outcome).artefacts, lastRun),
    ),
  );
  expect(images).toEqual(seconds);
  expect((await extractWith(inUnit(1), { ...options, eventUnit: "seconds" })).result.warnings).not.toContainEqual(
    expect.objectContaining({ code: "early-events" }),
  );
});

describe("bad input is refused with its cause", () => {
  const centred = valuesIn(BOLD).map(
    (value, at, all) => value - meanOf(all.filter((_, other) => other % 48 === at % 48)),
  );
  const [header, ...rows] = textIn(EVENTS).trim().split("\n");
  test.each<[RegExp, Parameters<typeof extractWith>[0], object?]>([
    [
      /1 event in .*run-2_events.tsv starts after the end .* at 300 s.*--trim-events/,
      { [EVENTS]: `${textIn(EVENTS)}300\t0\thard\t1\n` },
    ],
    [/not milliseconds/, { [EVENTS]: `${header}\n6000\t0\thard\t1\n12000\t0\teasy\t1\n` }],
    [/2 s by --tr, but 1.2 s by the header/, {}, { tr: 2 }],
    [/2 s by .*json, but 1.2 s by the header/, { [BOLD.replace(".nii", ".json")]: '{"RepetitionTime": 2}' }],
    [/gives the repetition time/, { [BOLD]: runImage(small.grid, valuesIn(BOLD)) }],
    [/may be in milliseconds/, { [BOLD]: runImage(small.grid, valuesIn(BOLD), 1200) }],
    [/not valid JSON/, { [BOLD.replace(".nii", ".json")]: "{" }],
    [
      /No file of events .*sub-02_ses-1_task-stroop_run-2.*never by order/,
      { [EVENTS]: undefined, "bids/last_events.tsv": textIn(EVENTS) },
    ],
    [/No file of confounds/, { [CONFOUNDS]: undefined }],
    [/has 79 rows, but .* has 80 images/, { [CONFOUNDS]: textIn(CONFOUNDS).replace(/[^\n]*\n$/, "") }],
    [/no column that fits "trans_w"/, {}, { confounds: "trans_w" }],
    [/same run.*space \(MNI, T1w\)/, { [BOLD.replace("MNI", "T1w")]: small.files.get(BOLD) }],
    [/2 tasks.*--entities task=/, { [BOLD.replace("stroop", "rest")]: small.files.get(BOLD) }],
    [/4 × 6 × 2 grid/, { [BOLD]: runImage(gridOf([4, 6, 2]), valuesIn(BOLD), TR) }],
    [/is not a run/, { [BOLD]: encodeNifti(small.grid, new Float32Array(48)) }],
    [/lie around zero.*--scale none/, { [BOLD]: runImage(small.grid, centred, TR) }],
    [/Did you mean "hard"/, {}, { contrast: "hart,easy" }],
    [/names "hard" twice/, {}, { contrasts: "hard:easy+hard" }],
    [/No run can be used.*censored/, {}, { maxMotion: 0 }],
    [
      /cannot be told apart/,
      {
        [EVENTS]: [
          header,
          ...rows,
          ...rows.filter((row) => row.includes("hard")).map((row) => row.replace("hard", "cue")),
        ].join("\n"),
      },
      { contrast: "cue,hard" },
    ],
  ])("%s", async (message, changes, options) => {
    await expect(extractWith(changes, options)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });
});

test("someone who lacks a condition is named, and has no map of it", async () => {
  const own = [...small.files.keys()].filter((name) => /sub-02_ses-2.*events/.test(name));
  const { result, artefacts } = await extractWith(
    Object.fromEntries(own.map((name) => [name, textIn(name).replaceAll("hard", "easy")])),
  );
  expect(result.warnings).toContainEqual({
    code: "missing-condition",
    message: expect.stringContaining('sub-02 in session 2 has no "hard"'),
  });
  expect(artefacts.filter(({ name }) => name.startsWith("sessions/"))).toHaveLength(3);
});

test("a voxel that one run lacks comes from the others", async () => {
  const values = valuesIn(BOLD);
  values[48 * 40] = Number.NaN;
  const { artefacts } = await extractWith({ [BOLD]: runImage(small.grid, values, TR) });
  const [run, other, session] = await Promise.all(
    [lastRun, /run-contrasts.*sub-02_ses-1_run-1/, /sessions.*sub-02_ses-1/].map((name) => mapIn(artefacts, name)),
  );
  expect([run[0], Number.isFinite(run[1])]).toEqual([Number.NaN, true]);
  expect(session[0]).toBeCloseTo(other[0], 4);
});

test("one run needs no BIDS name, and a mask may come from beside the runs", async () => {
  const mask = encodeNifti(small.grid, new Uint8Array(48).fill(1, 8));
  const plain = {
    bold: [sourceOf("scan.nii", small.files.get(BOLD) as Uint8Array)],
    events: [sourceOf("onsets.csv", textIn(EVENTS))],
  };
  expect((await extract({ ...plain, mask: [sourceOf("mask.nii", mask)] })).result.features).toBe(40);
  await expect(extract(plain)).rejects.toThrow(/Give --mask or --atlas/);
  const files = new Map(small.files).set(BOLD.replace("preproc_bold", "brain_mask"), mask);
  const { result } = await extract({ ...inputsOf(files), atlas: undefined }, { entities: "sub=02,ses=1,run=2" });
  expect(result.features).toBe(40);
});
