import { readFile } from "node:fs/promises";
import { demo } from "@truer/sdk";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { disagreements } from "../../../tools/common/agreement.js";
import { launchChromium, serveSite } from "./site.js";

const browser = await launchChromium();
afterAll(() => browser.close());

async function openSite(isolated: boolean, width = 1200) {
  const site = await serveSite(isolated);
  const context = await browser.newContext({ viewport: { width, height: 900 } });
  onTestFinished(() => context.close().then(site.close));
  const page = await context.newPage();
  const seen = { workers: 0, errors: [], requests: [] };
  page.on("worker", () => seen.workers++);
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
  context.on("request", (request) => seen.requests.push(`${request.method()} ${new URL(request.url()).origin}`));
  await page.goto(site.origin, { waitUntil: "networkidle" });
  const run = () => page.getByRole("button", { name: "Run the study" }).click();
  return { page, seen, run, origin: site.origin, report: page.frameLocator("iframe") };
}

describe.each([true, false])("with cross-origin isolation %s", (isolated) => {
  test("the demo runs in workers, shows progress and agrees with Node to 1e-9", async () => {
    const { page, seen, run, origin, report } = await openSite(isolated);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolated);
    await page.locator("[name=seed]").fill("4");
    await run();
    await page.getByRole("progressbar").waitFor();
    await report.getByRole("heading", { name: "The truth beside the estimates" }).waitFor({ timeout: 90_000 });

    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("result.json").click()]);
    const result = JSON.parse(await readFile(await download.path(), "utf8"));
    expect(disagreements(result, (await demo({ seed: 4 })).result)).toEqual([]);
    expect(seen.workers).toBeGreaterThan(1);
    expect(seen.errors).toEqual([]);
    expect(seen.requests.filter((request) => ![`GET ${origin}`, "GET null"].includes(request))).toEqual([]);
  });
});

test("Cancel stops the workers, and the next run fits a phone", async () => {
  const { page, run, report } = await openSite(true, 380);
  await page.locator("[name=permutations]").fill("1000000");
  await run();
  await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBeGreaterThan(1);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);

  await page.locator("[name=permutations]").fill("100");
  await run();
  await report.getByRole("heading").first().waitFor({ timeout: 90_000 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
});
