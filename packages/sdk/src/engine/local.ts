import { runtime } from "#platform/runtime";
import { createKernel, type Kernel } from "./kernel.js";

let compiled: Promise<WebAssembly.Module> | undefined;
const idle: Kernel[] = [];

export function kernelModule(): Promise<WebAssembly.Module> {
  compiled ??= runtime.loadKernel();
  return compiled;
}

/** A kernel for this thread alone, with nothing reserved. */
export async function borrowKernel(): Promise<Kernel> {
  const kernel = idle.pop() ?? (await createKernel(await kernelModule()));
  kernel.releaseAll();
  return kernel;
}

export const returnKernel = (kernel: Kernel): void => void idle.push(kernel);

/** Runs work that is too short to be worth a stage. */
export async function withKernel<T>(work: (kernel: Kernel) => T | Promise<T>): Promise<T> {
  const kernel = await borrowKernel();
  try {
    return await work(kernel);
  } finally {
    returnKernel(kernel);
  }
}
