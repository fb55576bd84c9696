import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { copyFile, readdir, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const platformFiles = ["node", "browser", "workerd"].map((platform) => `src/platform/*.${platform}.ts`);

/** Tells builds of one version apart, so that none takes another's checkpoints or shards. */
async function sourceHash(kernel: string): Promise<string> {
  const names = (await readdir("src", { recursive: true })).map((name) => `src/${name.replaceAll("\\", "/")}`);
  const shipped = names.filter((name) => name.endsWith(".ts") && !/\.test\.|\/testing\//.test(name)).sort();
  const hash = createHash("sha256");
  for (const path of [kernel, ...shipped]) hash.update(readFileSync(path));
  return hash.digest("hex").slice(0, 8);
}

const kernel = fileURLToPath(import.meta.resolve("@truer/core-wasm/kernel.wasm"));
await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: [
    "src/index.ts",
    "src/worker.ts",
    "src/node/index.ts",
    "src/report/index.ts",
    "src/frontend/index.ts",
    "src/client/index.ts",
    ...platformFiles,
  ],
  outbase: "src",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  minifySyntax: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "main"],
  // tinyglobby imports built-ins by their bare names, and papaparse's main file requires "stream".
  alias: {
    ...Object.fromEntries(["fs", "path", "url", "module"].map((name) => [name, `node:${name}`])),
    papaparse: "papaparse/papaparse.min.js",
  },
  define: { TRUER_BUILD: JSON.stringify(await sourceHash(kernel)) },
  loader: { ".ttf": "dataurl" },
  external: ["#platform/*", "*.wasm", "node:*"],
});
await copyFile(kernel, "dist/platform/kernel.wasm");
