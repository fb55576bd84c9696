import { advance, type StageState } from "@truer/sdk/frontend";
import { useEffect, useMemo, useRef, useState } from "react";
import type { AnswerTo, Fault, Method, Picked, Request } from "./protocol";
import { Session } from "./session";

type Value<M extends Method> = Extract<AnswerTo<M>, { value: unknown }>["value"];

export interface CallState<M extends Method> {
  /** The last answer. It stays while the next is on its way. */
  value?: Value<M>;
  /** Set while a call runs. The last stage is the current one. */
  stages?: StageState[];
  fault?: Fault;
}

/** A worker that ends when the component goes. */
export function useSession(): Session {
  const [session] = useState(() => new Session());
  useEffect(() => () => session.stop(), [session]);
  return session;
}

/** Calls one of the worker's methods. Starting again cancels the call before. */
export function useCall<M extends Method>(session: Session, method: M) {
  const [state, setState] = useState<CallState<M>>({});
  const current = useRef<AbortController>(undefined);
  const actions = useMemo(() => {
    const abort = () => current.current?.abort();
    return {
      async start(request: Request<M>, picked?: Picked[]): Promise<Value<M> | undefined> {
        abort();
        current.current = new AbortController();
        const { signal } = current.current;
        setState(({ value }) => ({ value, stages: [] }));
        const answer = await session.call(method, request, picked, {
          signal,
          onProgress: (progress) => setState((was) => ({ ...was, stages: advance(was.stages ?? [], progress) })),
        });
        if (signal.aborted) return;
        setState(({ value }) => ("cancelled" in answer ? { value } : answer));
        return "value" in answer ? answer.value : undefined;
      },
      cancel() {
        abort();
        setState(({ value }) => ({ value }));
      },
      clear() {
        abort();
        setState({});
      },
    };
  }, [session, method]);
  useEffect(() => () => current.current?.abort(), []);
  return { ...state, ...actions };
}

/** Calls again whenever the request's content changes. Without a request there is no answer. */
export function useLiveCall<M extends Method>(session: Session, method: M, request?: Request<M>, picked?: Picked[]) {
  const call = useCall(session, method);
  const { start, clear } = call;
  const text = JSON.stringify(request);
  const [asked, setAsked] = useState<string>();
  useEffect(() => {
    setAsked(text);
    if (text) start(JSON.parse(text), picked);
    else clear();
  }, [text, picked, start, clear]);
  // The page is drawn once with a new request before its call starts, and the answer is already out of date then.
  return { ...call, isStale: text !== asked || call.stages !== undefined };
}
