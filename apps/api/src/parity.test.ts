import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import { analyses } from "@truer/sdk";
import { createClient } from "@truer/sdk/client";
import Ajv from "ajv/dist/2020.js";
import { unzipSync } from "fflate";
import { afterAll, describe, expect, test } from "vitest";
import { disagreements } from "../../../tools/common/agreement.js";
import { type Case, cases } from "../../../tools/common/cases.js";
import { CLI, execute } from "../../../tools/common/process.js";
import { scratchFolder } from "../../../tools/common/scratch-folder.js";
import { writeCase } from "../../../tools/common/write-case.js";
import { argumentsOf, caseNamed, formOf, jsonOf, startNode } from "./testing/servers.js";
import { startWorkerd } from "./testing/workerd.js";

const scratch = scratchFolder();
const [node, workerd] = await Promise.all([startNode(), startWorkerd()]);
afterAll(() => Promise.all([node.close(), workerd.close()]));
const description = await (await fetch(`${node.url}/openapi.json`)).json();
const schemas = new Ajv({ strict: false, validateFormats: false }).addSchema(description, "api");

async function onCommandLine(job: Case, ...more: string[]) {
  const cwd = join(scratch, job.name);
  mkdirSync(cwd, { recursive: true });
  const { words } = await writeCase(job, ".", cwd);
  return JSON.parse((await execute(process.execPath, [CLI, ...words, ...more, "--json"], { cwd })).stdout);
}

function faultsAgainst(schema: string, value: unknown) {
  const check = schemas.getSchema(`api#/components/schemas/${schema}`);
  return check(value) ? [] : check.errors;
}

test.each(cases)("$name is the same from the command line, Node and workerd, and fits its schema", async (job) => {
  const files = await job.files();
  const request = Object.keys(files).length ? formOf(files, job.options) : jsonOf(job.options);
  const [wanted, ...found] = await Promise.all([
    onCommandLine(job),
    ...[node, workerd].map(async ({ url }) => (await fetch(`${url}/v1/${job.analysis}`, request)).json()),
    createClient(node.url)
      .run(job.analysis, await argumentsOf(job))
      .then(({ result }) => result),
  ]);
  expect(wanted.analysis).toBe(job.analysis);
  for (const result of found) expect(result.code ? [result] : disagreements(result, wanted)).toEqual([]);
  expect(faultsAgainst(`${job.analysis[0].toUpperCase()}${job.analysis.slice(1)}Result`, found[0])).toEqual([]);
});

describe("the zip", async () => {
  const job = caseNamed("correlate");
  const out = join(scratch, "saved");
  await onCommandLine(job, "--out", out);
  const isResult = (name: string) => /\.\w+$/.test(name) && !/^\.|^spec\.json/.test(name);
  const saved = readdirSync(out, { recursive: true, encoding: "utf8" }).filter(isResult).sort();

  test.each([
    ["Node", node],
    ["workerd", workerd],
  ])("from %s holds what --out writes, as a download and among events", async (_, { url }) => {
    const response = await fetch(
      `${url}/v1/correlate`,
      formOf(await job.files(), job.options, { accept: "application/zip" }),
    );
    expect(response.headers.get("content-disposition")).toBe('attachment; filename="truer-correlate.zip"');
    const download = await response.blob();
    const { zip } = await createClient(url).run("correlate", await argumentsOf(job), { zip: true });
    for (const blob of [download, zip]) {
      const files = unzipSync(new Uint8Array(await blob.arrayBuffer()));
      expect(Object.keys(files).sort()).toEqual(saved);
      expect(saved.filter((name) => /\.(pdf|png|nii\.gz)$/.test(name)).length).toBeGreaterThan(5);
      const [found, wanted] = [Buffer.from(files["model.json"]), readFileSync(join(out, "model.json"))];
      expect(`${found}`).toBe(`${wanted}`);
    }
  });
});

describe("the description", () => {
  test("is valid OpenAPI 3.1, with a route for each analysis", async () => {
    const validator = new Validator();
    expect(await validator.validate(description)).toEqual({ valid: true });
    expect(validator.version).toBe("3.1");
    expect(Object.keys(description.paths)).toEqual(analyses.map(({ name }) => `/v1/${name}`));
  });

  test("holds valid JSON Schemas, which tell good options from bad", () => {
    for (const schema of Object.values(description.components.schemas))
      expect(schemas.validateSchema(schema)).toBe(true);
    expect(faultsAgainst("PlanOptions", caseNamed("plan").options)).toEqual([]);
    for (const bad of [{ r: 2 }, { reliability: [1] }, { tail: "up" }, { rr: 1 }]) {
      expect(faultsAgainst("PlanOptions", bad)).not.toEqual([]);
    }
  });

  test("is the same in workerd, but for the limits", async () => {
    const theirs = await (await fetch(`${workerd.url}/openapi.json`)).json();
    expect({ ...theirs, "x-limits": 0 }).toEqual({ ...description, "x-limits": 0 });
  });

  test.each([node, workerd])("has a page that loads nothing", async ({ url }) => {
    const response = await fetch(`${url}/reference`);
    const page = await response.text();
    for (const { name } of analyses) expect(page).toContain(`id="${name}"`);
    expect(page).not.toMatch(/<script|src=|url\(|@import|href="(https?:|\/\/)/);
    expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none'/);
  });
});

test("the client has the types of each analysis", () => {
  const source = readFileSync(new URL("../../../packages/sdk/src/client/catalogue.ts", import.meta.url), "utf8");
  const typed = Array.from(source.matchAll(/^ {2}(\w+): (?:Of|Route)</gm), ([, name]) => name);
  expect(typed.sort()).toEqual(analyses.map(({ name }) => name).sort());
});
