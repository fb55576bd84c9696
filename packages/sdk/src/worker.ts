import { analyses } from "./analyses/list.js";
import { serveTasks } from "./engine/serve.js";

serveTasks(async (analysis) => Object.values((await analyses.find(({ name }) => name === analysis)?.tasks?.()) ?? {}));
