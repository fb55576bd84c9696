"use client";

import type { OptionSpec } from "@truer/sdk";
import { useState } from "react";
import { Outcome } from "./outcome";
import { useDemo } from "./use-demo";

export function Demo({ options }: { options: Record<string, OptionSpec> }) {
  const [chosen, choose] = useState<object>();
  const state = useDemo(chosen);
  const progress = state && "progress" in state ? state.progress : undefined;
  return (
    <>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          choose(Object.fromEntries(new FormData(event.currentTarget)));
        }}
      >
        <div className="fields">
          {Object.entries(options).map(([name, { kind, min, max, description, default: value }]) => (
            <label key={name}>
              <span>{name}</span>
              <input
                name={name}
                type="number"
                required
                min={min}
                max={max}
                step={kind === "integer" ? 1 : "any"}
                defaultValue={String(value)}
              />
              <small>{description}</small>
            </label>
          ))}
        </div>
        <div className="actions">
          <button type="submit">Run the study</button>
          {progress && (
            <>
              <button type="button" className="quiet" onClick={() => choose(undefined)}>
                Cancel
              </button>
              <progress aria-label={progress.stage} value={progress.done} max={progress.total} />
            </>
          )}
          <output>{progress?.stage}</output>
        </div>
      </form>
      {state && "failure" in state && <p role="alert">{state.failure}</p>}
      {state && "finished" in state && <Outcome {...state.finished} />}
    </>
  );
}
