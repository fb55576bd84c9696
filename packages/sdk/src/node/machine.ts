// What this process may use: the least of the hardware, its control groups and its Slurm job.
// Bundled with the runtime too, so it must not import InputError.

import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { GB, MB } from "../memory.js";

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
const limitIn = (text = ""): number => (Number(text) > 0 ? Number(text) : Number.POSITIVE_INFINITY);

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
const LEAST_BUDGET = 64 * MB;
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

/** Addresses, not memory. Unless Node is told otherwise, each kernel reserves 10 GB so as to need no bounds checks. */
const ADDRESSES = { node: 1.25 * GB, worker: 0.125 * GB, guardedKernel: 10.75 * GB, kernel: [0.5 * GB, 4 * GB] };
/** Those of the main thread, for reading and for short steps. */
const OWN_KERNELS = 2;
const PAGE_BYTES = 2 ** 16;

export interface AddressPlan {
  limit: number;
  threads: number;
  kernelBytes: number;
  /** For everything outside the kernels. */
  dataBytes: number;
  /** What Node must be started with. */
  flags: string[];
}

/** How to live under `ulimit -v`: half for the kernels and half for the rest. Undefined if there is room to spare. */
export function addressPlanOf(host: Host): AddressPlan | undefined {
  const limit = limitIn(/^Max address space\s+(\S+)/m.exec(host.read("/proc/self/limits"))?.[1]);
  if (limit >= host.memory + ADDRESSES.guardedKernel * (host.cores + 2 * OWN_KERNELS)) return undefined;
  const half = Math.max(limit - ADDRESSES.node, 0) / 2;
  const [wanted, most] = ADDRESSES.kernel;
  const threads = Math.max(1, Math.min(coresOf(host), Math.floor(half / (wanted + ADDRESSES.worker)) - OWN_KERNELS));
  const share = (half - threads * ADDRESSES.worker) / (threads + OWN_KERNELS);
  const kernelBytes = Math.max(LEAST_BUDGET, Math.min(most, share));
  const flags = ["--disable-wasm-trap-handler", `--wasm-max-mem-pages=${Math.floor(kernelBytes / PAGE_BYTES)}`];
  return { limit, threads, kernelBytes, dataBytes: Math.max(LEAST_BUDGET, Math.floor(half - RUNTIME_BYTES)), flags };
}

/** The flags that this process needs under `ulimit -v`, unless it was started with them. */
export function missingNodeFlags(): string[] {
  const flags = addressPlanOf(thisHost())?.flags ?? [];
  return process.execArgv.includes(flags[0]) ? [] : flags;
}

/** Another user's process counts, though it cannot be signalled. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
