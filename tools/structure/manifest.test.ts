import { expect, test } from "vitest";
import { version } from "../../packages/sdk/src/version.js";
import { locked, readJson } from "../../scripts/workspace.mjs";

test("the package has no runtime dependencies and states the SDK's version", () => {
  const manifest = readJson("package.json");
  expect({ ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.optionalDependencies }).toEqual({});
  expect(manifest.version).toBe(version);
});

test("the lockfile names no registry host", () => {
  expect(Object.values(locked).filter(({ resolved }) => resolved?.includes("://"))).toEqual([]);
});
