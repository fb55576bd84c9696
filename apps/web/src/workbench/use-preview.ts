import { inputsOf, tablesOf } from "@truer/sdk/frontend";
import { problemWith } from "../form/option-field";
import { useSettled } from "../live/use-settled";
import type { Job, Picked } from "../run/protocol";
import type { Session } from "../run/session";
import { useLiveCall } from "../run/use-call";
import type { Draft } from "./use-draft";

/** The table's columns, who would be analysed and what the run would take, kept up with the form. */
export function usePreview(session: Session, { analysis, job }: Draft, picked: Picked[]) {
  const valid = Object.entries(job.options).filter(
    ([name, value]) => !problemWith(name, analysis.options[name], value),
  );
  const current = { ...job, options: Object.fromEntries(valid) };
  const typed = JSON.stringify(current);
  const text = useSettled(typed);
  const settled: Job = JSON.parse(text);
  const isWaiting = text !== typed;
  const hasFiles = Object.keys(job.files).length > 0 && settled.analysis === job.analysis;
  const hasTable = hasFiles && tablesOf(analysis, job.files);
  const missing = [
    ...Object.entries(inputsOf(analysis)).filter(([name, { required }]) => required && !job.files[name]),
    ...Object.entries(analysis.options).filter(([name, { required }]) => required && job.options[name] === undefined),
  ].map(([name]) => name);
  const isBlank = !Object.keys({ ...settled.files, ...settled.options }).length;
  return {
    missing,
    isWaiting,
    columns: useLiveCall(session, "columns", hasTable ? settled : undefined, picked),
    rollCall: useLiveCall(session, "rollCall", hasFiles ? settled : undefined, picked),
    estimate: useLiveCall(session, "estimate", missing.length || isBlank ? undefined : settled, picked),
  };
}

export type Preview = ReturnType<typeof usePreview>;
