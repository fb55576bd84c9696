import { join } from "node:path";
import { type ExtractResult, extract } from "@truer/sdk";
import { mapIn } from "../../../packages/sdk/src/analyses/extract/testing/outputs.js";
import { inputsOf, simulateScans, type World } from "../../../packages/sdk/src/analyses/extract/testing/scans.js";
import { criticalR, rToT } from "../../../packages/sdk/src/stats/distributions.js";
import { atLeast, type Check, type Suite, truer, type Validation, within } from "../suite.js";

const CONTRASTS = ["face:house", "cat:chair", "bottle:scissors", "shoe:scrambledpix"];

/** The slice is stored as one image of all runs. This cuts it into runs beside their events. */
const SPLIT_SLICE = `
import sys, shutil, nibabel as nib
source, events, out = sys.argv[1:]
image = nib.load(source)
for run in range(12):
    part = image.slicer[..., 121 * run : 121 * (run + 1)]
    part.header.set_xyzt_units("mm", "sec")
    part.header["pixdim"][4] = 2.5
    part.to_filename(f"{out}/run-{run + 1:02}_bold.nii.gz")
    shutil.copy(f"{events}/run-{run + 1:02}_events.tsv", out)
print("null")
`;

const COMPARE = `
import sys, glob, json, warnings, numpy as np, nibabel as nib, pandas as pd
from nilearn.glm.first_level import FirstLevelModel, make_first_level_design_matrix
warnings.simplefilter("ignore")
folder, mask, out, options, contrasts = sys.argv[1:4] + [json.loads(text) for text in sys.argv[4:]]
runs = sorted(glob.glob(folder + "/*_bold.nii.gz"))
events = [pd.read_csv(path, sep="\\t") for path in sorted(glob.glob(folder + "/*_events.tsv"))]
designs = [make_first_level_design_matrix(2.5 * np.arange(121), table, **options) for table in events]
inside = nib.load(mask).get_fdata() > 0
values = lambda image: image.get_fdata()[inside]
ours = lambda pattern: values(nib.load(glob.glob(f"{out}/{pattern}")[0]))
fit = lambda runs, designs: FirstLevelModel(mask_img=mask).fit(runs, design_matrices=designs)
def agree(a, b):
    both = np.isfinite(a)
    return np.corrcoef(a[both], b[both])[0, 1]
whole, singles = fit(runs, designs), [fit(run, design) for run, design in zip(runs, designs)]
found = {"effect": [], "t": [], "run": [], "slope": []}
for contrast in contrasts:
    name, formula = contrast["name"], f"{contrast['plus'][0]} - {contrast['minus'][0]}"
    maps = whole.compute_contrast([formula] * 12, output_type="all")
    mine, theirs = ours(f"people/{name}/*"), values(maps["effect_size"])
    found["effect"].append(agree(mine, theirs))
    found["slope"].append(np.nansum(mine * theirs) / np.sum(theirs**2))
    found["t"].append(agree(ours(f"people-t/{name}/*"), values(maps["stat"])))
    for run, model in enumerate(singles):
        theirs = values(model.compute_contrast(formula, output_type="effect_size"))
        found["run"].append(agree(ours(f"run-contrasts/{name}/*run-{run + 1:02}*"), theirs))
print(json.dumps(found))
`;

const MODELS = {
  "our defaults": { flags: [], nilearn: { hrf_model: "spm", drift_model: "polynomial", drift_order: 3 } },
  "nilearn's defaults": { flags: ["--hrf", "glover", "--high-pass", "100"], nilearn: {} },
};

async function againstNilearn(v: Validation): Promise<Check[]> {
  const haxby = (...parts: string[]) => v.data("haxby2001", ...parts);
  const slice = await v.scratch();
  await v.python(SPLIT_SLICE, haxby("slice", "bold.nii.gz"), haxby("25mm"), slice);
  const sets = {
    "25 mm": [haxby("25mm"), haxby("25mm", "mask_brain.nii.gz")],
    Slice: [slice, haxby("slice", "mask.nii.gz")],
  };
  const checks: Check[] = [];
  for (const [set, [folder, mask]] of Object.entries(sets)) {
    for (const [model, { flags, nilearn }] of Object.entries(MODELS)) {
      const out = join(await v.scratch(), "out");
      const given = [
        "--bold",
        folder,
        "--mask",
        mask,
        "--contrasts",
        CONTRASTS.join(),
        "--no-trial-maps",
        "--out",
        out,
      ];
      const { contrasts } = await truer<ExtractResult>("extract", ...given, ...flags);
      const texts = [nilearn, contrasts].map((each) => JSON.stringify(each));
      const found = await v.python<Record<string, number[]>>(COMPARE, folder, mask, out, ...texts);
      const name = (what: string) => `${set}, ${model}: ${what}`;
      checks.push(
        atLeast(name("lowest r of 4 effect maps"), Math.min(...found.effect), 0.99),
        atLeast(name("lowest r of 4 t maps"), Math.min(...found.t), 0.99),
        within(name("face − house, ours over nilearn's"), found.slope[0], 1, 0.05),
        atLeast(name("lowest r of 48 single runs"), Math.min(...found.run), 0.99),
      );
    }
  }
  return checks;
}

/** Voxels of one parcel share noise, so each parcel is one voxel, and one simulation gives 250 null studies. */
function nullStudies(world: Partial<World>) {
  const parcels = Array.from({ length: 250 }, (_, at) => ({ name: `p${at}`, mean: 0, spread: 0 }));
  const batches = new Map<number, Promise<boolean[]>>();
  const simulate = async (seed: number) => {
    const { files } = simulateScans({ people: 1, sessions: 1, side: 1, parcels, seed, ...world });
    const { result, artefacts } = await extract(inputsOf(files));
    const df = result.runs.reduce((sum, run) => sum + run.df, 0);
    const critical = rToT(criticalR(0.05, df), df);
    return Array.from(await mapIn(artefacts, /^people-t/), (t) => Math.abs(t) > critical);
  };
  return async (index: number) => {
    const seed = Math.floor(index / parcels.length);
    if (!batches.has(seed)) batches.set(seed, simulate(seed));
    return (await batches.get(seed))?.[index % parcels.length] as boolean;
  };
}

export default {
  description: "First-level maps against nilearn's, and the false alarms of their t values.",
  async *run(v) {
    const checks: Check[] = [];
    for (const runs of [1, 4]) {
      for (const rho of [0, 0.3, 0.6]) {
        checks.push(...(await v.falseAlarms(`${runs} × 140 images, AR(1) ${rho}`, nullStudies({ runs, rho }))));
      }
    }
    yield { title: "t maps of noise with drift, motion and censored images", checks };
    yield { title: "Haxby et al. (2001) against nilearn", checks: await againstNilearn(v) };
  },
} satisfies Suite;
