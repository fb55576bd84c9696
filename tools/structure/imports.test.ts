// The architecture's import directions. Type-only imports carry no code, so they may point either way.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../common/process.js";

const SDK = "packages/sdk/src";
/** A folder of the SDK runs code only from the folders before it. */
const ORDER = [
  ...["platform", "formats", "stats", "engine", "registry", "study", "cost", "design", "resampling"],
  ...["stored", "analyses", "report", "frontend", "client", "node"],
];
/** Imports against that order, by where they start and end. */
const EXCEPTIONS = [
  ["registry/run.ts", "cost/", "a run loads the estimates to keep within its budget"],

  ["stored/document.ts", "analyses/list", "a saved file names its analysis"],
  ["platform/runtime.node.ts", "node/machine", "the count of cores follows the machine's limits"],
];
const IMPORT = /^(?:import|export)\s+(type\s)?(?:[^;"]*?from\s+)?"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;

function importsUnder(folder: string) {
  return readdirSync(ROOT + folder, { recursive: true, encoding: "utf8" })
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\/testing\//.test(file))
    .flatMap((file) =>
      Array.from(readFileSync(ROOT + file, "utf8").matchAll(IMPORT), ([, typeOnly, stated, dynamic]) => {
        const name = stated ?? dynamic;
        const target = name.startsWith(".") ? posix.join(file, "..", name) : name;
        return { file, target, typeOnly: Boolean(typeOnly), local: name.startsWith(".") };
      }),
    );
}

const sdk = importsUnder(SDK);
const layerOf = (path: string) => (path.startsWith(SDK) ? path.slice(SDK.length + 1).split("/")[0] : "");
const named = (imports: typeof sdk) => imports.map(({ file, target }) => `${file} imports ${target}`);

test("the scan sees plain, type-only and dynamic imports", () => {
  expect(sdk).toContainEqual(expect.objectContaining({ target: `${SDK}/analyses/list.js`, typeOnly: false }));
  expect(sdk).toContainEqual(expect.objectContaining({ target: "@truer/core-wasm", typeOnly: true }));
  expect(sdk).toContainEqual(expect.objectContaining({ target: `${SDK}/analyses/correlate/code.js` }));
});

test("every folder of the SDK has its place in the order", () => {
  const folders = readdirSync(ROOT + SDK, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual([...ORDER].sort());
});

test("code in the SDK flows one way, and no exception outlives its use", () => {
  const backwards = sdk.filter(({ file, target, typeOnly }) => {
    const [from, to] = [file, target].map((path) => ORDER.indexOf(layerOf(path)));
    return !typeOnly && from >= 0 && to > from;
  });
  const covers = ([from, to], { file, target }) =>
    file.startsWith(`${SDK}/${from}`) && target.startsWith(`${SDK}/${to}`);
  expect(named(backwards.filter((each) => !EXCEPTIONS.some((exception) => covers(exception, each))))).toEqual([]);
  expect(EXCEPTIONS.filter((exception) => !backwards.some((each) => covers(exception, each)))).toEqual([]);
});

test("the helpers at the top of the SDK run no folder's code", () => {
  const isHelper = (file) => /^(?!index|worker)[\w-]+\.ts$/.test(layerOf(file));
  const reaching = sdk.filter(
    ({ file, target, typeOnly }) => isHelper(file) && !typeOnly && ORDER.includes(layerOf(target)),
  );
  expect(named(reaching)).toEqual([]);
});

test("only the engine opens the kernel", () => {
  const opening = sdk.filter(({ target }) => target.startsWith("@truer/core-wasm") || target.endsWith("/kernel.wasm"));
  expect(named(opening.filter(({ file }) => !["engine", "platform"].includes(layerOf(file))))).toEqual([]);
});

test("only the SDK's Node entry and its Node platform files know of Node", () => {
  const toNode = sdk.filter(({ target }) => isBuiltin(target) || layerOf(target) === "node");
  expect(named(toNode.filter(({ file }) => layerOf(file) !== "node" && !file.endsWith(".node.ts")))).toEqual([]);
});

test("the kernel imports nothing but itself, and the SDK no app", () => {
  const folder = "packages/core-wasm/assembly";
  expect(named(importsUnder(folder).filter(({ target }) => !target.startsWith(folder)))).toEqual([]);
  const outside = sdk.filter(({ target, local }) =>
    local ? !target.startsWith(SDK) : /^@truer\/(?!core)/.test(target),
  );
  expect(named(outside)).toEqual([]);
});

test.each(["cli", "web", "api"])("apps/%s reaches the SDK through its public entries alone", (app) => {
  const allowed = app === "cli" ? /^@truer\/(sdk|api)/ : /^@truer\/sdk(?!\/node)/;
  const stray = importsUnder(`apps/${app}/src`).filter(({ target, local }) =>
    local ? !target.startsWith(`apps/${app}/`) : target.startsWith("@truer/") && !allowed.test(target),
  );
  expect(named(stray)).toEqual([]);
});

test("the API knows of Node in its node folder alone, so that the rest runs on an edge worker", () => {
  const folder = "apps/api/src/node/";
  const toNode = importsUnder("apps/api/src").filter(({ target }) => isBuiltin(target) || target.startsWith(folder));
  expect(named(toNode.filter(({ file }) => !file.startsWith(folder)))).toEqual([]);
});
