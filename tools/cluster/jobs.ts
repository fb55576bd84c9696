// Jobs on the command line, and what it means for two of their results to be identical.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const sha256 = (content: Uint8Array | string): string => createHash("sha256").update(content).digest("hex");

/** These hold the timing, or the folder's own path. */
const PARTICULAR = ["result.json", "spec.json", ".truer-files.json"];

/** The result apart from its timing, and the hash of every other file, hidden ones included. */
export function savedIn(out: string, ignored = /^$/) {
  const { timing: _, ...result } = JSON.parse(readFileSync(join(out, "result.json"), "utf8"));
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const path = join(entry.parentPath, entry.name);
    const name = path.slice(out.length + 1);
    if (PARTICULAR.includes(name) || ignored.test(name)) return [];
    return [[name, entry.isFile() ? sha256(readFileSync(path)) : "folder"]];
  });
  return { result, files: Object.fromEntries(files) };
}

/** See fault-hook.mjs. */
export const withFault = (fault: string) => ({
  env: { FAULT: fault, NODE_OPTIONS: `--import=${new URL("fault-hook.mjs", import.meta.url)}` },
});
