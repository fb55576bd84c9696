import { type Analysis, analyses, InputError, resolveOptions, runAnalysis } from "@truer/sdk";
import { type Handler, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { BODY_BYTES, checkWork, createTurns, SERVED } from "./limits.js";
import { problem } from "./problem.js";

const smallBody = bodyLimit({
  maxSize: BODY_BYTES,
  onError: () =>
    problem(413, {
      code: "body-too-large",
      culprit: "body",
      problem: `The body is longer than ${BODY_BYTES} bytes.`,
      fix: "Send the options alone.",
    }),
});

const isNested = (value: unknown) => typeof value === "object" && value !== null;

/** A JSON object whose members are plain values or lists of them. */
function parseOptions(body: string): object | undefined {
  try {
    const value = JSON.parse(body.trim() || "{}");
    return isNested(value) && !Array.isArray(value) && !Object.values(value).flat().some(isNested) ? value : undefined;
  } catch {
    return undefined;
  }
}

const answer =
  (analysis: Analysis, takeTurn: ReturnType<typeof createTurns>): Handler =>
  async ({ req }) => {
    const options = parseOptions(await req.text());
    if (!options) {
      const fix = 'Send the options as one, such as {"seed": 1}.';
      return problem(400, { code: "bad-json", culprit: "body", problem: "The body is not a flat JSON object.", fix });
    }
    checkWork(analysis.name, resolveOptions(analysis.options, options));
    const endTurn = takeTurn();
    if (!endTurn) {
      const fault = { code: "busy", problem: "Another analysis is running.", fix: "Try again in a moment." };
      return problem(429, fault, { "retry-after": "2" });
    }
    try {
      return Response.json((await runAnalysis(analysis, {}, options, { signal: req.raw.signal })).result);
    } finally {
      endTurn();
    }
  };

/** The API, for workerd and for Node. It keeps nothing and opens no file or address. */
export function createApp(): Hono {
  const app = new Hono();
  const takeTurn = createTurns();
  const served = analyses.filter(({ name }) => Object.hasOwn(SERVED, name));
  const routes = `Use ${served.map(({ name }) => `POST /v1/${name}`).join(" or ")}.`;
  for (const analysis of served) {
    app.post(`/v1/${analysis.name}`, smallBody, answer(analysis, takeTurn));
    app.all(({ req }) => {
      const fault = {
        code: "wrong-method",
        culprit: req.method,
        problem: `${req.method} is not allowed.`,
        fix: routes,
      };
      return problem(405, fault, { allow: "POST" });
    });
  }
  app.notFound(({ req }) =>
    problem(404, { code: "not-found", culprit: req.path, problem: "There is no such route.", fix: routes }),
  );
  app.onError((error, { req }) => {
    if (error instanceof InputError) return problem(422, error);
    if (req.raw.signal.aborted) {
      return problem(400, { code: "cancelled", problem: "The request was dropped.", fix: "Send it again." });
    }
    console.error(error);
    return problem(500, { code: "internal", problem: "The analysis failed.", fix: "Please report the request." });
  });
  return app;
}
