import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Miniflare, Response } from "miniflare";

const DIST = fileURLToPath(new URL("../../dist/", import.meta.url));

/** The built app in a local workerd, on loopback, with no way out. */
export function startWorkerd(): Miniflare {
  const others = readdirSync(DIST).filter((name) => name !== "worker.js");
  return new Miniflare({
    modulesRoot: DIST,
    modules: ["worker.js", ...others].map((name) => ({
      type: name.endsWith(".wasm") ? "CompiledWasm" : "ESModule",
      path: DIST + name,
    })),
    compatibilityDate: "2026-04-01",
    host: "127.0.0.1",
    port: 0,
    cf: false,
    telemetry: { enabled: false },
    outboundService: () => new Response("The API must not fetch.", { status: 403 }),
  });
}
