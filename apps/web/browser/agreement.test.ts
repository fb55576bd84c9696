import { expect, test } from "vitest";
import { disagreements } from "../../../tools/common/agreement.js";
import { cases, runCase } from "../../../tools/common/cases.js";
import { openPage } from "./harness.js";
import { browse, lastResult, noteResults, run, setOptions, settled, unfold } from "./workbench.js";

test.each(cases)("$name, filled in on the form, agrees with Node to 1e-9", async (each) => {
  const { page, seen, strayRequests } = await openPage(`/workbench/?analysis=${each.analysis}`, {
    before: noteResults,
    viewport: { width: 1280, height: 400 },
  });
  await page.getByRole("button", { name: `Run ${each.analysis}`, exact: true }).waitFor();
  await unfold(page);
  for (const [input, files] of Object.entries(await each.files())) {
    await browse(
      page,
      input,
      files.map(({ name, bytes }) => ({ name, mimeType: "", buffer: Buffer.from(bytes) })),
    );
  }
  await settled(page);
  await setOptions(page, each.options);
  if (["rsa", "reliability"].includes(each.analysis)) await page.getByText("Who matched").waitFor();
  await run(page);
  const expected = JSON.parse(JSON.stringify((await runCase(each)).result));
  expect(disagreements(await lastResult(page), expected)).toEqual([]);
  expect([...seen.errors, ...strayRequests()]).toEqual([]);
});
