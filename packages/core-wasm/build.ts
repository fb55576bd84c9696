import { readdir } from "node:fs/promises";
import asc from "assemblyscript/asc";

// Each file at the top of assembly/ is an entry, so its exports are the kernel's exports.
const entries = (await readdir("assembly")).filter((name) => name.endsWith(".ts")).sort();
const { error } = await asc.main(
  [
    ...entries.map((name) => `assembly/${name}`),
    ...["--outFile", "dist/kernel.wasm", "--bindings", "raw", "-O3", "--debug"],
    ...["--runtime", "stub", "--noAssert", "--use", "abort=", "--enable", "simd"],
  ],
  { stdout: process.stdout, stderr: process.stderr },
);
if (error) process.exit(1);
