// npm runs this after an install in a checkout, before packing, and when installing from a git URL.
import { existsSync, mkdirSync, realpathSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { thirdPartyNotices } from "./notices.mjs";
import { buildAll, buildCli, ROOT, readJson } from "./workspace.mjs";

const { npm_command: command, npm_config_cache: cache, npm_config_global_prefix: prefix } = process.env;
/** npm clones a git URL into its cache. */
const isTemporaryClone = Boolean(
  cache && existsSync(cache) && realpathSync(ROOT).startsWith(realpathSync(cache) + sep),
);
/** The site is slow to build, so an install in a checkout goes without it. */
const makesPackage = isTemporaryClone || command === "pack" || command === "publish";

/**
 * To install a git URL globally, npm first links its temporary clone into the global folder, then deletes the clone
 * and unpacks through the dead link. An empty folder in the link's place receives the package.
 */
function replaceLinkToTemporaryClone() {
  if (!isTemporaryClone || !prefix) return;
  const link = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", readJson("package.json").name);
  if (!existsSync(link) || realpathSync(link) !== realpathSync(ROOT)) return;
  unlinkSync(link);
  mkdirSync(link);
}

// A build restored from the cache is laid over the old one, whose leftover chunks would be packed.
for (const folder of ["apps/api/dist", "apps/cli/dist", "packages/sdk/dist", ...(makesPackage ? ["apps/web/out"] : [])])
  rmSync(join(ROOT, folder), { recursive: true, force: true });
(makesPackage ? buildAll : buildCli)();

writeFileSync(join(ROOT, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices());
replaceLinkToTemporaryClone();
