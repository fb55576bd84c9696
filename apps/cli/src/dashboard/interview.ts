import type { Analysis } from "@truer/sdk";
import type { Arguments } from "@truer/sdk/node";
import type { Dashboard } from "./dashboard.js";
import { editOption, parseValue } from "./screens/edit-option.js";
import type { Asking } from "./screens/picker.js";

/** Asks, one by one, the questions that `given` leaves open. Escape goes back a question. */
export function interview(
  dashboard: Dashboard,
  analysis: Analysis,
  given: Arguments,
  asking: Omit<Asking<Arguments>, "question">,
) {
  const { questions = [], options } = analysis;
  const typed = Object.entries(given).map(([name, value]) => [
    name,
    options[name] && value !== undefined ? parseValue(name, options[name], value) : value,
  ]);

  function ask(from: number, args: Arguments, back?: () => void): void {
    const index = questions.findIndex(
      ({ option, when }, at) => at >= from && args[option] === undefined && (when?.(args) ?? true),
    );
    if (index < 0) {
      asking.done(args);
      return;
    }
    const { option, ask: question } = questions[index];
    const show = (value?: unknown) =>
      editOption(
        dashboard,
        analysis,
        option,
        { ...args, [option]: value },
        {
          title: asking.title,
          question,
          cancel: back,
          done: (answer) => ask(index + 1, { ...args, [option]: answer }, () => show(answer)),
        },
      );
    show();
  }
  ask(0, Object.fromEntries(typed), asking.cancel);
}
