import { cases } from "../../common/cases.js";
import { writeCase } from "../../common/write-case.js";
import { type TimedJob, timeInterfaces } from "../interfaces.js";
import type { Workload } from "../workload.js";

export default {
  description: "A small job of every analysis through the command, the SDK, the API and the site.",
  onRequest: true,
  async run(bench) {
    const jobs: TimedJob[] = [];
    for (const each of cases.filter(({ name, analysis }) => name === analysis)) {
      jobs.push({ ...each, paths: (await writeCase(each, await bench.scratch())).paths });
    }
    return timeInterfaces(bench, jobs);
  },
} satisfies Workload;
