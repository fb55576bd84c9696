// Puts `truer serve` under wrk with good, malformed and oversized requests, and watches its memory.

import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { markdownTable } from "../common/markdown.js";
import { attempt, CLI, execute, lastLineAsJson, ROOT } from "../common/process.js";
import { startServing } from "../common/serving.js";
import { type LoadRequest, loadRequests } from "./requests.js";

const JOB_GB = 0.25;
const JOBS = 4;
const CONNECTIONS = 8;
const PERIODS = 6;
/** Memory rises and falls with each job and each collection, so flat means no more than this from one third to the next. */
const MOST_GROWTH = 1.15;

interface Counted {
  statuses: Record<string, number>;
  medianMs: number;
  closed: number;
  unanswered: number;
}

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const residentMb = async (pid: number) => Number((await execute("ps", ["-o", "rss=", "-p", `${pid}`])).stdout) / 1024;

/** wrk cannot tell which request an answer belongs to, so each is first checked without it. */
async function checkAnswer(url: string, { status, bytes }: LoadRequest): Promise<void> {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  socket.write(bytes);
  const answer = `${await once(socket, "data")}`;
  socket.destroy();
  if (!answer.startsWith(`HTTP/1.1 ${status}`))
    throw new Error(`${bytes.subarray(0, 30)} gave, for ${status}:\n${answer}`);
}

async function underLoad(url: string, pid: number, requests: LoadRequest[], seconds: number) {
  const folder = await mkdtemp(join(tmpdir(), "truer-load-"));
  const memory: number[] = [];
  try {
    for (const [index, { bytes }] of requests.entries()) await writeFile(join(folder, `${index + 1}`), bytes);
    const timer = setInterval(async () => memory.push(await residentMb(pid)), 500);
    const flags = ["-t1", `-c${CONNECTIONS}`, `-d${seconds}s`, "--timeout", "60s", "-s", `${ROOT}tools/load/mix.lua`];
    const finished = await execute("wrk", [...flags, url, "--", folder, `${requests.length}`]).finally(() =>
      clearInterval(timer),
    );
    return { ...lastLineAsJson<Counted>(finished), memory };
  } finally {
    await rm(folder, { recursive: true });
  }
}

const seconds = Number(parseArgs({ options: { seconds: { type: "string", default: "60" } } }).values.seconds);
await attempt("wrk", ["--version"]).catch(() => Promise.reject(new Error("This needs wrk: apt-get install wrk.")));
const requests = await loadRequests(JOB_GB * 2 ** 30);
const { url, pid, stop } = await startServing(
  [process.execPath, CLI],
  "--jobs",
  `${JOBS}`,
  "--job-memory",
  `${JOB_GB}`,
);
try {
  const idleMb = await residentMb(pid);
  // Several at once, so that every job's thread has started and loaded the analyses before memory is judged.
  for (const request of requests) await Promise.all(Array.from({ length: JOBS }, () => checkAnswer(url, request)));
  const { statuses, medianMs, closed, unanswered, memory } = await underLoad(url, pid, requests, seconds);
  const period = (index: number) =>
    memory.slice((index * memory.length) / PERIODS, ((index + 1) * memory.length) / PERIODS);
  const means = Array.from({ length: PERIODS }, (_, index) => mean(period(index)));
  const growth = mean(means.slice(4)) / mean(means.slice(2, 4));
  const answered = Object.values(statuses).reduce((a, b) => a + b, 0);
  const kinds = ["good", "malformed", "oversized"].map(
    (kind) => `${requests.filter((each) => each.kind === kind).length} ${kind}`,
  );
  const rows = {
    Load: `${CONNECTIONS} connections for ${seconds} s, cycling through ${kinds.join(", ")} requests`,
    Answers: `${answered} (${(answered / seconds).toFixed(1)} a second, median ${Math.round(medianMs)} ms)`,
    "By status": Object.entries({ 500: 0, ...statuses })
      .map(([status, count]) => `${status}: ${count}`)
      .join(", "),
    "Connections closed during an upload": closed,
    "Refused connections and timeouts": unanswered,
    "Resident memory at the start": `${Math.round(idleMb)} MB`,
    [`Its mean in each ${seconds / PERIODS} s`]: `${means.map(Math.round).join(", ")} MB`,
    "Its peak": `${Math.round(Math.max(...memory))} MB`,
    "Last third over middle third": `${growth.toFixed(2)} (at most ${MOST_GROWTH})`,
  };
  console.log(
    markdownTable(
      ["Figure", "Value"],
      Object.entries(rows).map((row) => row.map(String)),
    ),
  );
  const hasFailed = Object.keys(statuses).some((status) => Number(status) >= 500) || !statuses[200] || unanswered > 0;
  if (hasFailed || !(growth <= MOST_GROWTH)) process.exitCode = 1;
} finally {
  stop();
}
