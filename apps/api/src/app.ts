import { type Analysis, analyses } from "@truer/sdk";
import { type Context, Hono } from "hono";
import { checkHeaders, receive } from "./body.js";
import { type Emit, type Runner, runJob } from "./job.js";
import { EDGE_LIMITS, type Limits } from "./limits.js";
import { onlyFrom } from "./origins.js";
import { dropped, ELSEWHERE, problemResponse, refusal } from "./problem.js";
import type { Description } from "./reference/openapi.js";
import { asEvents, asJson, asZip, wantedBy } from "./respond.js";
import { createTurns } from "./turns.js";

export interface AppOptions {
  limits?: Limits;
  /** Origins whose pages may call the API, beside its own. "*" stands for all. */
  origins?: readonly string[];
  /** Where jobs run. On this thread by default, which has room for one at a time. */
  run?: Runner;
}

const tooLong = (seconds: number) =>
  refusal(422, "too-much-time", {
    culprit: "request",
    problem: `The job was stopped after ${seconds} s, which is all that this server gives.`,
    fix: ELSEWHERE,
  });

function wrongMethod({ req }: Context, allow: string): Response {
  const problem = `${req.method} is not allowed here.`;
  const fix = `Use ${allow}. GET /reference describes each route.`;
  return problemResponse(refusal(405, "wrong-method", { culprit: req.method, problem, fix }), { allow });
}

function notFound({ req }: Context): Response {
  const fix = `POST to /v1/ and one of ${analyses.map(({ name }) => name).join(", ")}. GET /reference describes them.`;
  return problemResponse(refusal(404, "not-found", { culprit: req.path, problem: "There is no such route.", fix }));
}

function jobHandler({ limits, run }: Required<Omit<AppOptions, "origins">>) {
  const takeTurn = createTurns(limits);
  return async ({ name }: Analysis, context: Context): Promise<Response> => {
    const request = context.req.raw;
    checkHeaders(request.headers, limits);
    const wanted = wantedBy(request.headers.get("accept") ?? "");
    const stop = new AbortController();
    const { signal } = stop;
    request.signal.addEventListener("abort", () => stop.abort(dropped()));
    const endTurn = await takeTurn(request.signal);

    async function work(emit: Emit): Promise<void> {
      const timer = setTimeout(() => stop.abort(tooLong(limits.jobSeconds)), 1000 * limits.jobSeconds);
      try {
        const body = await receive(request, limits);
        const contentType = request.headers.get("content-type") ?? "";
        signal.throwIfAborted();
        await run({ name, body, contentType, wanted, limits }, emit, signal);
      } catch (error) {
        throw signal.aborted ? signal.reason : error;
      } finally {
        clearTimeout(timer);
        endTurn();
      }
    }
    // Without this, workerd would drop the job of a client that has left before it could give back its turn.
    const kept = (emit: Emit) => {
      const done = work(emit);
      (context.env as Bindings)?.waitUntil?.(done.catch(() => {}));
      return done;
    };
    return wanted.events ? asEvents(kept, stop) : wanted.zip ? asZip(kept, stop, name) : asJson(kept);
  };
}

/** What the host passes to `fetch` beside the request. */
type Bindings = { waitUntil?(work: Promise<unknown>): void } | undefined;

/** The API, for workerd and for Node. It keeps nothing and opens no file or address. */
export function createApp({ limits = EDGE_LIMITS, origins = [], run = runJob }: AppOptions = {}): Hono {
  const app = new Hono();
  for (const path of ["/v1/*", "/openapi.json"]) app.use(path, onlyFrom(origins));

  const answer = jobHandler({ limits, run });
  for (const analysis of analyses) {
    app.post(`/v1/${analysis.name}`, (context) => answer(analysis, context));
    app.all((context) => wrongMethod(context, "POST"));
  }

  // The description needs the code of every analysis, so it is made when it is first asked for.
  let description: Description | undefined;
  const describe = async () => (description ??= await (await import("./reference/openapi.js")).openApi(limits));
  app.get("/openapi.json", async (context) => context.json(await describe()));
  app.all((context) => wrongMethod(context, "GET"));
  app.get("/reference", async (context) => {
    const { POLICY, referencePage } = await import("./reference/page.js");
    const page = referencePage(await describe(), new URL(context.req.url).origin);
    return context.html(page, 200, { "content-security-policy": POLICY });
  });
  app.all((context) => wrongMethod(context, "GET"));

  app.notFound(notFound);
  app.onError((error) => problemResponse(error));
  return app;
}
