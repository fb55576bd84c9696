// Living under `ulimit -v`, which counts the addresses that WebAssembly reserves and never uses.
import { GB } from "../memory.js";
import { coresOf, type Host, LEAST_BUDGET, limitIn, RUNTIME_BYTES, thisHost } from "./machine.js";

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

/** Half of the addresses go to the kernels, and half to the rest. Undefined if there is room to spare. */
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
