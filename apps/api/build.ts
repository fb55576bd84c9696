// Bundles the app for workerd. On Node the same app runs from its source.
import { rm } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/worker.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "main"],
  conditions: ["workerd"],
  loader: { ".wasm": "copy" },
  // The SDK's chunks import one another only to fix their order, which does not matter here.
  logOverride: { "ignored-bare-import": "silent" },
});
