import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CLI = `${ROOT}apps/cli/dist/cli.js`;

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
  wallS: number;
}

type Place = { cwd?: string; env?: NodeJS.ProcessEnv };

/** Runs a program to its end, whatever its exit status. */
export async function attempt(program: string, args: string[], { cwd, env }: Place = {}): Promise<Finished> {
  const started = performance.now();
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const closed = new Promise<number | null>((resolve, reject) => child.on("close", resolve).on("error", reject));
  const [status, stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)]);
  return { status, stdout, stderr, wallS: (performance.now() - started) / 1000 };
}

/** Runs a program that must succeed. */
export async function execute(program: string, args: string[], place?: Place): Promise<Finished> {
  const finished = await attempt(program, args, place);
  if (finished.status === 0) return finished;
  const said = `${finished.stdout}\n${finished.stderr}`.trim().slice(-3000);
  throw new Error(`${[program, ...args].join(" ").slice(0, 500)} exited with ${finished.status}:\n${said}`);
}

export const lastLineAsJson = <T>({ stdout }: Finished): T => JSON.parse(stdout.trim().split("\n").at(-1) ?? "");

/** Runs the built CLI as typed, whatever its exit status. */
export const cli = (words: string[], place?: Place) => attempt(process.execPath, [CLI, ...words], place);

/** The result that the built CLI prints with --json. */
export async function truer<R>(...args: string[]): Promise<R> {
  return JSON.parse((await execute(process.execPath, [CLI, ...args, "--json"])).stdout);
}
