// What this process may use: the least of the hardware, its control groups and its Slurm job.
// Bundled with the runtime too, so it must not import InputError.

import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { MB } from "../memory.js";

/** Where the figures come from. Tests give their own. */
export interface Host {
  env: Record<string, string | undefined>;
  /** A file's text, or "" if there is none. */
  read(path: string): string;
  cores: number;
  memory: number;
}

export function thisHost(): Host {
  const read = (path: string) => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      return "";
    }
  };
  return { env: process.env, read, cores: availableParallelism(), memory: totalmem() };
}

/** "max", −1, 0 and nothing at all each mean that there is no limit. */
export const limitIn = (text = ""): number => (Number(text) > 0 ? Number(text) : Number.POSITIVE_INFINITY);

/** The folders of this process's control group and of those above it, whose limits hold for it too. */
function groupFolders({ read }: Host, controller: string): string[] {
  const mounts = read("/proc/self/mountinfo")
    .split("\n")
    .map((line) => line.split(" - ").map((half) => half.split(" ")));
  return read("/proc/self/cgroup")
    .split("\n")
    .flatMap((line) => {
      const [, controllers, path] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
      if (path === undefined || (controllers && !controllers.split(",").includes(controller))) return [];
      const mount = mounts.find(([, kind = []]) =>
        controllers ? kind[0] === "cgroup" && kind[2].split(",").includes(controller) : kind[0] === "cgroup2",
      );
      if (!mount) return [];
      // A container often mounts its own group as the top.
      const [, , , root, folder] = mount[0];
      const steps = (path.startsWith(root) ? path.slice(root.length) : "").split("/").filter(Boolean);
      return [folder, ...steps.map((_, depth) => [folder, ...steps.slice(0, depth + 1)].join("/"))];
    });
}

const slurmCpus = ({ env }: Host) => limitIn(env.SLURM_CPUS_PER_TASK ?? env.SLURM_CPUS_ON_NODE);

export function coresOf(host: Host): number {
  const quotas = groupFolders(host, "cpu").map((folder) => {
    const both = host.read(`${folder}/cpu.max`);
    const [quota, period] = both
      ? both.split(" ")
      : ["quota", "period"].map((name) => host.read(`${folder}/cpu.cfs_${name}_us`));
    return limitIn(quota) / (Number(period) || 1);
  });
  return Math.ceil(Math.min(host.cores, slurmCpus(host), ...quotas));
}

/** What Node, the compiled code and the report take, beside the budget. */
export const RUNTIME_BYTES = 200 * MB;
export const LEAST_BUDGET = 64 * MB;
/** A machine has other work to do. A job's own limit is for it alone, but passing it is fatal. */
const SHARE = { ofMachine: 0.75, ofLimit: 0.9 };

export function defaultBudgetOf(host: Host): number {
  const { env, read } = host;
  const groups = groupFolders(host, "memory").flatMap((folder) =>
    ["max", "high", "limit_in_bytes"].map((name) => limitIn(read(`${folder}/memory.${name}`))),
  );
  // Slurm gives both in megabytes.
  const ofCpus = limitIn(env.SLURM_MEM_PER_CPU) * Math.min(slurmCpus(host), host.cores);
  const limit = Math.min(MB * limitIn(env.SLURM_MEM_PER_NODE), MB * ofCpus, ...groups);
  const usable = Math.min(SHARE.ofMachine * host.memory, SHARE.ofLimit * limit);
  return Math.floor(Math.max(LEAST_BUDGET, usable - RUNTIME_BYTES));
}

/** Another user's process counts, though it cannot be signalled. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
