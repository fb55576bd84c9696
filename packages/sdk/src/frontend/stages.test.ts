import { expect, onTestFinished, test, vi } from "vitest";
import { throttled } from "./stages.js";

test("throttled progress keeps each stage's first and last report, and one for each interval", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const heard = [];
  const report = throttled(({ stage, done }) => heard.push(`${stage} ${done}`), 100);
  for (const done of [0, 1, 2, 3, 4, 4]) {
    report({ stage: "Reading", done, total: 4 });
    vi.advanceTimersByTime(40);
  }
  report({ stage: "Permuting", done: 0, total: 9 });
  expect(heard).toEqual(["Reading 0", "Reading 3", "Reading 4", "Permuting 0"]);
});
