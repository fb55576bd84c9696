import { readdir, readFile, writeFile } from "node:fs/promises";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

// Each file at the top of assembly/ is an entry, so its exports are the kernel's exports.
const entries = (await readdir("assembly")).filter((name) => name.endsWith(".ts")).sort();

// The compiler would keep one of two exports with the same name, and say nothing.
const exporters = new Map<string, string>();
for (const entry of entries) {
  for (const [, name] of (await readFile(`assembly/${entry}`, "utf8")).matchAll(/^export (?:function|const) (\w+)/gm)) {
    if (exporters.has(name)) throw new Error(`${exporters.get(name)} and ${entry} both export ${name}.`);
    exporters.set(name, entry);
  }
}

// An engine starts a function in slow code, and a call that is under way stays in it. So the hot loops of a function
// that is called once or twice must remain functions of their own.
const NEVER_INLINED = ["*/eigen/*Strip", "*/eigen/reflectAndMultiply", "*/eigen/chase"];

function afterCompile(module: binaryen.Module): void {
  for (const pattern of NEVER_INLINED) {
    binaryen.setPassArgument("no-inline", pattern);
    module.runPasses(["no-inline"]);
  }
}

const { error } = await asc.main(
  [
    ...entries.map((name) => `assembly/${name}`),
    ...["--outFile", "dist/kernel.wasm", "--bindings", "raw", "-O3", "--debug"],
    ...["--runtime", "stub", "--noAssert", "--use", "abort=", "--enable", "simd"],
    // This warns of vectors passed between files, though none reaches the host.
    ...["--disableWarning", "112"],
  ],
  { stdout: process.stdout, stderr: process.stderr, transforms: [{ afterCompile } as never] },
);
if (error) process.exit(1);

// The host calls the kernel without the generated glue, so it holds kernel objects by their addresses.
const types = await readFile("dist/kernel.d.ts", "utf8");
await writeFile("dist/kernel.d.ts", types.replace(/: __Internref\d+/g, ": number"));
