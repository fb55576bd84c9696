import { demo } from "@truer/sdk";
import { afterAll, describe, expect, test } from "vitest";
import { disagreements } from "../../../tools/common/agreement.js";
import { createApp } from "./app.js";
import { startWorkerd } from "./testing/workerd.js";

const QUICK = { people: 30, permutations: 200, seed: 3 };
const workerd = startWorkerd();
afterAll(() => workerd.dispose());
const onNode = createApp();
const post = (body: unknown) => ({ method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) });

describe.each([
  ["Node", (path, init) => onNode.request(path, init)],
  ["workerd", (path, init) => workerd.dispatchFetch(`http://localhost${path}`, init)],
])("on %s", (_, request) => {
  test("the demo agrees with the SDK to 1e-9", async () => {
    const response = await request("/v1/demo", post(QUICK));
    expect(response.status).toBe(200);
    expect(disagreements(await response.json(), (await demo(QUICK)).result)).toEqual([]);
  });

  test.each([
    ["/v1/demo", post("{people"), 400, "bad-json"],
    ["/v1/demo", post([1]), 400, "bad-json"],
    ["/v1/demo", post("null"), 400, "bad-json"],
    ["/v1/demo", post({ peple: 30 }), 422, "unknown-option"],
    ["/v1/demo", post({ people: 3 }), 422, "bad-option"],
    ["/v1/demo", post({ r: { toString: 1 } }), 400, "bad-json"],
    ["/v1/demo", post({ people: 151 }), 422, "too-much-work"],
    ["/v1/demo", post({ permutations: "50000" }), 422, "too-much-work"],
    ["/v1/demo", post({ seed: "1".repeat(5000) }), 413, "body-too-large"],
    ["/v1/demo", { method: "GET" }, 405, "wrong-method"],
    ["/v1/nothing", post({}), 404, "not-found"],
  ])("refusal %# is a problem document", async (path, init, status, code) => {
    const response = await request(path, init);
    expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
    const said = expect.stringMatching(/\w/);
    expect(await response.json()).toMatchObject({ status, code, culprit: said, detail: said, fix: said });
  });
});

test("a second job is turned away until the first has ended", async () => {
  const both = await Promise.all([1, 2].map(() => onNode.request("/v1/demo", post(QUICK))));
  expect(both.map(({ status }) => status)).toEqual([200, 429]);
  expect((await onNode.request("/v1/demo", post(QUICK))).status).toBe(200);
});

test("a dropped request stops its job", async () => {
  const client = new AbortController();
  setTimeout(() => client.abort(), 20);
  const response = await onNode.request("/v1/demo", { ...post({}), signal: client.signal });
  expect(await response.json()).toMatchObject({ code: "cancelled" });
});
