import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { COVARIATES, type Familywise, oursOf, runCorrelate } from "../correlate-job.js";
import { recorded, type Workload, within } from "../workload.js";

export default {
  description: "`truer correlate` with its defaults on the maxt inputs, from start to exit, without and with --out.",
  async run(bench) {
    const plain = await runCorrelate(bench, ...COVARIATES);
    const out = join(await bench.scratch(), "out");
    const saved = await runCorrelate(bench, ...COVARIATES, "--out", out);
    const maxt = await bench.peer<{ abs_t: Familywise }>("maxt", "numpy");
    const heldOut = await bench.peer("heldout", "numpy");
    const numpy = {
      name: "numpy maxt + heldout, reading left out",
      seconds: maxt.seconds + heldOut.seconds,
      peakMb: Math.max(maxt.peakMb, heldOut.peakMb),
    };
    return [
      {
        name: "default command",
        ...oursOf(plain),
        seconds: plain.wallS,
        rivals: [{ ...numpy, first: 0.5, goal: 2 }],
        checks: [within("Largest |t|", Math.abs(plain.result.peak.t), maxt.results.abs_t.max, 1e-4)],
      },
      {
        name: "writing all outputs",
        ...oursOf(saved),
        seconds: saved.wallS,
        rivals: [numpy],
        checks: [
          recorded("Seconds added by --out", saved.wallS - plain.wallS),
          recorded("Files and folders written", (await readdir(out, { recursive: true })).length),
        ],
      },
    ];
  },
} satisfies Workload;
