import { realMaps } from "../correlate/maps.js";
import { nullCells } from "../correlate/null-cells.js";
import { commonDesigns } from "../correlate/null-designs.js";
import type { Suite } from "../suite.js";

export default {
  description: "False alarms of every test in correlate, on real maps with scores that are unrelated to them.",
  async *run(v) {
    for (const load of Object.values(realMaps)) {
      const supply = await load(v);
      for (const [name, design] of Object.entries(commonDesigns)) {
        yield { title: `${supply.name}: ${name}`, checks: await nullCells(v, supply, name, design) };
      }
    }
  },
} satisfies Suite;
