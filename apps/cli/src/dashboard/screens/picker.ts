import { clip, padEnd, printable, widthOf, wrap } from "../../text/lines.js";
import { accent, faint } from "../../text/style.js";
import { Cursor } from "../cursor.js";
import type { Dashboard } from "../dashboard.js";
import { LineEditor } from "../line-editor.js";
import { type Notice, noticeLines } from "../notice.js";
import { type Hint, type Key, type Screen, type Size, topAndBottom, type View } from "../screen.js";

export interface Choice<T> {
  label: string;
  detail?: string;
  value: T;
}

export interface Asking<T> {
  title: string;
  question: string;
  done(answer: T): void;
  cancel?(): void;
}

/** A list to choose from, which narrows as one types. With `several`, the space bar ticks. */
export class PickerScreen<T> implements Screen {
  readonly title: string;
  notice: Notice;
  #choices?: Choice<T>[];
  #ticked: T[];
  #hasTicked = false;
  #filter = new LineEditor();
  readonly #cursor = new Cursor();

  constructor(
    private readonly dashboard: Dashboard,
    private readonly asking: Asking<T[]> & { chosen?: T[]; several?: boolean },
    choices?: Choice<T>[],
  ) {
    this.title = asking.title;
    this.#ticked = asking.several ? (asking.chosen ?? []) : [];
    if (choices) this.offer(choices);
  }

  offer(choices: Choice<T>[]): void {
    this.#choices = choices;
    this.#cursor.index = Math.max(
      0,
      this.#shown.findIndex(({ value }) => this.asking.chosen?.includes(value)),
    );
    this.dashboard.onChange();
  }

  /** Those that begin with what is typed come first. */
  get #shown(): Choice<T>[] {
    const typed = this.#filter.text.toLowerCase();
    const rank = ({ label }: Choice<T>) =>
      Number(label.toLowerCase() !== typed) + Number(!label.toLowerCase().startsWith(typed));
    const matching = this.#choices?.filter(({ label }) => label.toLowerCase().includes(typed)) ?? [];
    return typed ? matching.sort((a, b) => rank(a) - rank(b)) : matching;
  }

  press(key: Key): void {
    const shown = this.#shown;
    const choice = shown[this.#cursor.index];
    if (key === "escape") {
      this.dashboard.close(this);
      this.asking.cancel?.();
    } else if (key === "enter") this.#accept(choice);
    else if (key === " " && this.asking.several) this.#tick(choice);
    else if (!this.#cursor.press(key, shown.length) && this.#filter.press(key)) this.#cursor.index = 0;
  }

  #tick(choice?: Choice<T>): void {
    if (!choice) return;
    const others = this.#ticked.filter((value) => value !== choice.value);
    this.#ticked = others.length < this.#ticked.length ? others : [...others, choice.value];
    this.#hasTicked = true;
    this.#filter = new LineEditor();
    this.#cursor.index = this.#shown.indexOf(choice);
  }

  /** Until the space bar is used, Enter on a row without a tick means that row alone. */
  #accept(choice?: Choice<T>): void {
    const byTicks = this.#hasTicked || this.#ticked.some((value) => value === choice?.value);
    const answer = byTicks ? this.#ticked : choice && [choice.value];
    if (!answer) return;
    this.dashboard.close(this);
    this.asking.done(answer);
  }

  view({ width, height }: Size): View {
    const { question, several } = this.asking;
    const shown = this.#shown;
    const boxWidth = several ? 4 : 0;
    const longest = shown.reduce((most, { label }) => Math.max(most, widthOf(printable(label))), 0);
    const labelWidth = Math.min(
      longest,
      shown.some(({ detail }) => detail) ? Math.floor(width * 0.55) : width - 2 - boxWidth,
    );
    const top = [
      ...wrap(question, width),
      this.#filter.text ? `${faint("Find:")} ${this.#filter.line(width - 6)}` : "",
    ];
    const pointed = shown[this.#cursor.index];
    const isCut = pointed && widthOf(printable(pointed.label)) > labelWidth;
    const bottom = [
      ...(isCut ? wrap(pointed.label, width).slice(0, 3).map(faint) : []),
      ...noticeLines(this.notice, width),
    ];
    const rows = this.#cursor.lines(shown, height - top.length - bottom.length - 1, ({ label, detail = "", value }) => {
      const box = !several ? "" : this.#ticked.includes(value) ? `[${accent("x")}] ` : "[ ] ";
      return `${box}${padEnd(clip(label, labelWidth), labelWidth)}  ${faint(clip(detail, width - labelWidth - boxWidth - 4))}`.trimEnd();
    });
    const empty = faint(this.#choices ? "Nothing matches." : this.notice ? "" : "Looking…");
    const tick: Hint[] = several ? [["space", "tick several"]] : [];
    return {
      lines: topAndBottom([...top, ...(rows.length ? rows : [empty])], bottom, height),
      hints: [["↑↓", "move"], ["enter", "choose"], ...tick, ["type", "to find"], ["esc", "back"]],
    };
  }
}
