// One job through the command, the SDK, the API and the site, each from files to a finished report.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Envelope } from "@truer/sdk";
import { createClient } from "@truer/sdk/client";
import { fileSource, runFiles } from "@truer/sdk/node";
import { launchChromium, serveSite } from "../../apps/web/browser/site.js";
import { browse, run, setOptions, settled, unfold } from "../../apps/web/browser/workbench.js";
import type { Case } from "../common/cases.js";
import { CLI, ROOT } from "../common/process.js";
import { startServing } from "../common/serving.js";
import { wordsOf } from "../common/write-case.js";
import { type Bench, type Row, recorded, Skip, THREADS } from "./workload.js";

export interface TimedJob extends Omit<Case, "files"> {
  /** Paths by the input that takes them. */
  paths: Record<string, string[]>;
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

async function throughApi(url: string, { analysis, paths, options }: TimedJob): Promise<number> {
  const uploads = Object.entries(paths).map(async ([input, each]) => [input, await Promise.all(each.map(fileSource))]);
  const given = { ...options, ...Object.fromEntries(await Promise.all(uploads)) };
  return secondsOf(() => createClient(url).run(analysis as "plan", given, { zip: true }));
}

type Browser = Awaited<ReturnType<typeof launchChromium>>;

async function throughSite(browser: Browser, origin: string, { analysis, paths, options }: TimedJob): Promise<number> {
  const page = await browser.newPage();
  try {
    await page.goto(`${origin}/workbench/?analysis=${analysis}`);
    await page.getByRole("button", { name: `Run ${analysis}`, exact: true }).waitFor();
    await unfold(page);
    for (const [input, each] of Object.entries(paths)) await browse(page, input, each);
    await settled(page);
    await setOptions(page, options);
    await settled(page);
    return await secondsOf(() => run(page));
  } finally {
    await page.close();
  }
}

/** The command is timed from start to exit, the others from the call or the click. Only the site writes no files. */
export async function timeInterfaces(bench: Bench, jobs: TimedJob[]): Promise<Row[]> {
  if (!existsSync(join(ROOT, "apps/web/out"))) throw new Skip("it needs the site: run npm run build");
  const server = await startServing([process.execPath, CLI], "--threads", String(THREADS));
  const [site, browser] = await Promise.all([serveSite(true), launchChromium()]);
  const rows: Row[] = [];
  try {
    for (const job of jobs) {
      const out = async () => join(await bench.scratch(), "out");
      const { result, wallS, peakMb } = await bench.truer<Envelope<object>>(
        ...wordsOf(job.analysis, job.paths, job.options),
        "--out",
        await out(),
      );
      const context = { out: await out(), threads: THREADS };
      const rivals = [
        {
          name: "SDK",
          seconds: await secondsOf(() => runFiles(job.analysis, { ...job.options, ...job.paths }, context)),
        },
        { name: "API", seconds: await throughApi(server.url, job) },
        { name: "site", seconds: await throughSite(browser, site.origin, job) },
      ];
      const { readS, computeS } = result.timing;
      const parts = { Reading: readS, Computing: computeS, "Starting and writing": wallS - readS - computeS };
      const checks = Object.entries(parts).map(([part, seconds]) => recorded(`${part} in the command, s`, seconds));
      rows.push({ name: job.name, seconds: wallS, peakMb, rivals, checks });
    }
  } finally {
    await browser.close();
    site.close();
    server.stop();
  }
  return rows;
}
