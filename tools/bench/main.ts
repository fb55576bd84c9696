import { availableParallelism, cpus } from "node:os";
import { atMost } from "../common/checks.js";
import { checksTable, markdownTable } from "../common/markdown.js";
import { readCommandLine, refuse, runEach } from "../common/runner.js";
import { Bench, type Rival, type Row, THREADS, type Workload } from "./workload.js";

const { flags, folders } = readCommandLine("size", "seed");
const { size = "large" } = flags;
const seed = Number(flags.seed ?? 0);
if (size !== "small" && size !== "large") refuse("--size must be small or large.");
if (!Number.isSafeInteger(seed) || seed < 0) refuse("--seed must be a whole number of at least 0.");

const rounded = (value: number) => String(Number(value.toPrecision(3)));
const megabytes = (value?: number) => (value === undefined ? "" : value.toFixed(0));

function rivalCells(rival: Rival, ours: number): string[] {
  const ratio = rival.seconds / ours;
  const mark = rival.scaled ? "~" : "";
  const target = (least?: number) => (least ? `${rounded(least)}× ${ratio >= least ? "met" : "**missed**"}` : "");
  const measured = [mark + rounded(rival.seconds), megabytes(rival.peakMb), `${mark}${rounded(ratio)}×`];
  return [rival.name, ...measured, target(rival.first), target(rival.goal)];
}

const timesTable = ({ seconds, peakMb, rivals }: Row) =>
  markdownTable(
    ["Tool", "Seconds", "Peak MB", "Its time over ours", "First", "Goal"],
    [["truer", rounded(seconds), megabytes(peakMb), "", "", ""], ...rivals.map((rival) => rivalCells(rival, seconds))],
  );

console.log(`# Benchmarks

${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}. ${THREADS} threads for each tool, \
${size} inputs, seed ${seed}.
"~" marks a time extrapolated from part of the iterations. The goals are set for the large inputs.
`);
const bench = new Bench(folders, { size, seed });
await runEach(new URL("workloads/", import.meta.url), flags.only, bench, async function* (workload: Workload) {
  for (const row of await workload.run(bench)) {
    const { peakMb, memoryLimitMb } = row;
    const memory = peakMb && memoryLimitMb ? [atMost("Peak MB", Math.round(peakMb), Math.round(memoryLimitMb))] : [];
    const checks = [...row.checks, ...memory];
    console.log(`### ${row.name}\n\n${timesTable(row)}\n`);
    if (checks.length) console.log(`${checksTable(checks)}\n`);
    yield* checks;
  }
});
