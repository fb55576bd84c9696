// A kernel with one deliberate mistake in its source, to show that calibration would catch it.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import asc from "assemblyscript/asc";
import { createKernel, type Kernel } from "../../../../packages/sdk/src/engine/kernel.js";
import { ROOT } from "../../../common/process.js";

export interface Mistake {
  name: string;
  right: string;
  wrong: string;
}

export const MISTAKES: Mistake[] = [
  { name: "No Jacobian for the correlation", right: "return jacobian + ", wrong: "return " },
  { name: "Wrong gamma shape", right: "trials.padded, 0.5 * (df + 1.0)", wrong: "trials.padded, 0.5 * df + 1.0" },
];

export async function kernelWith({ name, right, wrong }: Mistake): Promise<Kernel> {
  let binary = new Uint8Array();
  let changes = 0;
  const flags = [
    "--outFile",
    "mutant.wasm",
    "-O2",
    "--runtime",
    "stub",
    "--noAssert",
    "--use",
    "abort=",
    "--enable",
    "simd",
  ];
  const { error } = await asc.main(["hierarchy.ts", "memory.ts", ...flags], {
    async readFile(file) {
      const source = await readFile(join(ROOT, "packages/core-wasm/assembly", file), "utf8").catch(() => null);
      if (source?.includes(right)) changes++;
      return source?.replace(right, wrong) ?? null;
    },
    writeFile(_, contents) {
      binary = new Uint8Array(contents as Uint8Array);
    },
  });
  if (error || changes !== 1)
    throw new Error(`"${name}" could not be put into the kernel: ${error ?? `${changes} places fit`}.`);
  return createKernel(await WebAssembly.compile(binary));
}
