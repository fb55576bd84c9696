import { expect, test } from "vitest";
import { modes } from "../../../../../tools/battery/modes.js";
import { scratchFolder } from "../../../../../tools/common/scratch-folder.js";
import { writeCase } from "../../../../../tools/common/write-case.js";
import { createSession } from "./session.js";

const scratch = scratchFolder();

test.each([
  ["rsa of maps", 6],
  ["reliability of scores", 12],
])("who matched is shown for %s, which inspect could not read", async (name, people) => {
  const mode = modes.find((each) => each.name === name);
  const { args } = await writeCase(mode, scratch);
  const { presentation } = await createSession().match({ analysis: mode.analysis, args });
  expect(presentation.headline).toEqual([`${people} people matched, and 0 would be dropped.`]);
  expect(presentation.sections[0].blocks[0].rows).toHaveLength(people);
});
