import { join } from "node:path";
import { COVARIATES, correlateArguments } from "../../bench/correlate-job.js";
import { atMost, type Check, type Suite, truer, within } from "../suite.js";

const COMPARE = `
import json, sys, nibabel, numpy
mask, ours, theirs = map(nibabel.load, sys.argv[1:])
inside = mask.get_fdata() > 0
gap = numpy.abs(ours.get_fdata()[inside] - theirs.get_fdata()[inside])
print(json.dumps({
    "lacking": int(numpy.isnan(gap).sum()),
    "gap": float(numpy.nanmax(gap)),
    "shift": float(numpy.abs(ours.affine - mask.affine).max()),
}))`;

export default {
  description: "The written t map, read by nibabel, against other tools' on 100 maps with two covariates.",
  async *run(validation) {
    const out = join(await validation.scratch(), "out");
    const mask = join(await validation.inputs("maxt"), "mask.nii.gz");
    const observedOnly = ["--permutations", "0", "--no-held-out"];
    await truer(...(await correlateArguments(validation)), ...COVARIATES, ...observedOnly, "--out", out);
    const checks: Check[] = [];
    for (const [workload, name] of [
      ["maxt", "nilearn"],
      ["cluster", "mrtrix"],
    ]) {
      const peer = await validation.peer(workload, name, { scale: 0.001, save: true });
      const maps = [join(out, "t.nii.gz"), join(peer.out, "t.nii.gz")];
      const { lacking, gap, shift } = await validation.python<Record<string, number>>(COMPARE, mask, ...maps);
      checks.push(
        atMost(`${name}: largest difference in t`, gap, 1e-4),
        within(`${name}: mask voxels with no value`, lacking, 0, 0),
        atMost(`${name}: largest difference in the affine, mm`, shift, 1e-4),
      );
    }
    yield { title: "t maps", checks };
  },
} satisfies Suite;
