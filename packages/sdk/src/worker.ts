import { analyses } from "./analyses/list.js";
import { serveTasks } from "./engine/serve.js";
import type { Task } from "./engine/task.js";

serveTasks(async (analysis, name) => {
  const tasks: Task<unknown>[] = Object.values(
    (await analyses.find((each) => each.name === analysis)?.tasks?.()) ?? {},
  );
  const task = tasks.find((each) => each.name === name);
  if (!task) throw new Error(`The analysis ${analysis} exports no task ${name}.`);
  return task;
});
