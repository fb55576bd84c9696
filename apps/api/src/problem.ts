import type { InputError } from "@truer/sdk";

type Fault = Pick<InputError, "code" | "problem" | "fix"> & { culprit?: string };

const TITLES = {
  400: "Bad Request",
  404: "Not Found",
  405: "Method Not Allowed",
  413: "Content Too Large",
  422: "Unprocessable Content",
  429: "Too Many Requests",
  500: "Internal Server Error",
};

/** A problem document (RFC 9457) that carries the SDK's code, culprit and fix. */
export function problem(status: keyof typeof TITLES, fault: Fault, headers: Record<string, string> = {}): Response {
  const { code, culprit, fix } = fault;
  return Response.json(
    { type: "about:blank", title: TITLES[status], status, detail: fault.problem, code, culprit, fix },
    { status, headers: { "content-type": "application/problem+json", ...headers } },
  );
}
