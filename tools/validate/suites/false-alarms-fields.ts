import { gaussianFields } from "../correlate/maps.js";
import { nullCells } from "../correlate/null-cells.js";
import { commonDesigns, fieldDesigns } from "../correlate/null-designs.js";
import type { Suite } from "../suite.js";

export default {
  description: "False alarms of every test in correlate, on smooth Gaussian fields (12³ voxels, 32 people).",
  async *run(v) {
    for (const [name, design] of Object.entries({ ...commonDesigns, ...fieldDesigns })) {
      yield { title: `Gaussian fields: ${name}`, checks: await nullCells(v, gaussianFields(12, 32), name, design) };
    }
  },
} satisfies Suite;
