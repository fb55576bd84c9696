// The package bundles its libraries, so it must carry their licences.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { locked, ROOT } from "./workspace.mjs";

const SHIPPED_WORKSPACES = ["packages/sdk", "apps/api", "apps/cli", "apps/web"];
const NEVER_BUNDLED =
  /^(@types\/|@truer\/|@seriousme\/|(ajv|axe-core|fontkit|ink-testing-library|miniflare|playwright-core)$)/;
/** The kernel holds parts of the compiler's standard library, but nothing of the compiler's dependencies. */
const COMPILER = "node_modules/assemblyscript";

/**
 * The folder where Node would find a package from another's folder.
 * @param {string} from
 * @param {string} name
 * @returns {string | undefined}
 */
function locate(from, name) {
  const folder = `${from && `${from}/`}node_modules/${name}`;
  if (locked[folder]) return folder;
  return from ? locate(from.slice(0, Math.max(0, from.lastIndexOf("/"))), name) : undefined;
}

function bundledFolders() {
  const folders = new Set(SHIPPED_WORKSPACES);
  for (const folder of folders) {
    const { dependencies, devDependencies } = locked[folder];
    for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
      const found = !NEVER_BUNDLED.test(name) && locate(folder, name);
      if (found) folders.add(found);
    }
  }
  return [COMPILER, ...[...folders].slice(SHIPPED_WORKSPACES.length)].sort();
}

/** @param {string} folder */
function licenceOf(folder) {
  const files = readdirSync(join(ROOT, folder)).filter((name) => /^(licen[cs]e|copying|notice)/i.test(name));
  const texts = files.sort().map((name) => readFileSync(join(ROOT, folder, name), "utf8").trim());
  if (texts.length) return texts.join("\n\n");
  const { license, author } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
  if (!license) throw new Error(`${folder} states no licence.`);
  const by = author ? `, by ${author.name ?? author}` : "";
  return `Published under the ${license} licence${by}, with no licence file. See https://spdx.org/licenses/.`;
}

/** Each licence text once, under the packages that it covers. */
export function thirdPartyNotices() {
  /** @type {Map<string, string[]>} */
  const covered = new Map();
  for (const folder of bundledFolders()) {
    const text = licenceOf(folder);
    const title = `${folder.split("node_modules/").at(-1)} ${locked[folder].version}`;
    covered.set(text, [...(covered.get(text) ?? []), title]);
  }
  const sections = [...covered].map(([text, titles]) => `${"=".repeat(80)}\n${titles.join("\n")}\n\n${text}\n`);
  const opening = "truer is built from the packages below. The source of each is on npm under its name and version.\n";
  return [opening, ...sections].join("\n");
}
