import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CLI, execute } from "../../common/process.js";
import type { Workload } from "../workload.js";

const RUNS = 21;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export default {
  description: `\`truer plan --r 0.3\` against an empty Node script: medians of ${RUNS} alternating runs.`,
  async run(bench) {
    const empty = join(await bench.scratch(), "empty.js");
    await writeFile(empty, "");
    const ours: number[] = [];
    const bare: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      ours.push((await execute(process.execPath, [CLI, "plan", "--r", "0.3"])).wallS);
      bare.push((await execute(process.execPath, [empty])).wallS);
    }
    const rivals = [{ name: "an empty script", seconds: median(bare), first: 1 / 3 }];
    return [{ name: "start-up", seconds: median(ours), rivals, checks: [] }];
  },
} satisfies Workload;
