import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** An empty folder that is removed after the file's tests. Call it outside any test. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "truer-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
