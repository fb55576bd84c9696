import type { Progress } from "../context.js";

export interface StageState extends Progress {
  startedAt: number;
  updatedAt: number;
  /** The first sign of work. The pace is measured from here, since starting workers says nothing about it. */
  first?: { done: number; at: number };
}

/** Adds a report to the stages so far. The last stage is the one that is running. */
export function advance(stages: StageState[], progress: Progress, now = Date.now()): StageState[] {
  const last = stages.at(-1);
  const first = progress.done > 0 ? { done: progress.done, at: now } : undefined;
  if (last?.stage === progress.stage && last.total === progress.total && progress.done >= last.done) {
    return [...stages.slice(0, -1), { ...last, ...progress, updatedAt: now, first: last.first ?? first }];
  }
  const earlier = last?.stage === progress.stage ? stages.slice(0, -1) : stages;
  return [...earlier, { ...progress, startedAt: now, updatedAt: now, first }];
}

/** Passes on each stage's first and last report, and one every `ms` between them. */
export function throttled(onProgress: (progress: Progress) => void, ms: number): (progress: Progress) => void {
  let last = { stage: "", done: 0, at: 0 };
  return (progress) => {
    const { stage, done, total } = progress;
    const hasEnded = done >= total && done !== last.done;
    if (stage === last.stage && !hasEnded && Date.now() - last.at < ms) return;
    last = { stage, done, at: Date.now() };
    onProgress(progress);
  };
}

export function duration(seconds: number): string {
  const whole = Math.max(1, Math.round(seconds));
  if (whole < 90) return `${whole} s`;
  const minutes = Math.round(whole / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const shareDone = ({ done, total }: Progress): number => (total > 0 ? Math.min(1, done / total) : 0);

/** Empty until the stage has run long enough to tell. */
export function timeLeft({ done, total, first, updatedAt }: StageState, now = Date.now()): string {
  if (!first || done <= first.done || done >= total || updatedAt - first.at < 500) return "";
  const remaining = ((updatedAt - first.at) * (total - done)) / (done - first.done) - (now - updatedAt);
  return `${duration(remaining / 1000)} left`;
}
