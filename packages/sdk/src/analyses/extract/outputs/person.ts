import type { Contrast } from "../model/contrasts.js";
import type { RunFit } from "../model/fit.js";
import { Pool } from "../model/pool.js";

export interface PersonMap {
  path: string;
  contrast: Contrast;
  /** Absent for the map of all sessions together. */
  session?: string;
  kind: "effect" | "t";
  values: Float32Array;
}

/** One person's contrasts: over all their runs and, in a study of several sessions, over each session's. */
export class PersonMaps {
  readonly #pools = new Map<string, { contrast: Contrast; session?: string; pool: Pool }>();

  constructor(
    private readonly person: string,
    private readonly wanted: readonly Contrast[],
    private readonly bySession: boolean,
  ) {}

  add(inSession: string, { design: { estimable }, estimates }: RunFit): void {
    for (const [at, { contrast, share }] of estimable.entries()) {
      if (!this.wanted.includes(contrast)) continue;
      for (const session of this.bySession ? [undefined, inSession] : [undefined]) {
        const key = `${contrast.name}/${session ?? ""}`;
        const entry = this.#pools.get(key) ?? { contrast, session, pool: new Pool(estimates[at].effect.length) };
        this.#pools.set(key, entry);
        entry.pool.add(estimates[at], share);
      }
    }
  }

  finish(): PersonMap[] {
    const { person } = this;
    return [...this.#pools.values()].flatMap(({ contrast, session, pool }): PersonMap[] => {
      const { name } = contrast;
      if (session !== undefined) {
        const path = `sessions/${name}/ses-${session}/${person}_ses-${session}_contrast-${name}_effect`;
        return [{ path, contrast, session, kind: "effect", values: pool.effect }];
      }
      return [
        { path: `people/${name}/${person}_contrast-${name}_effect`, contrast, kind: "effect", values: pool.effect },
        { path: `people-t/${name}/${person}_contrast-${name}_t`, contrast, kind: "t", values: pool.t },
      ];
    });
  }
}
