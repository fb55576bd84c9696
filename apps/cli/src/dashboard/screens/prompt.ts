import { wrap } from "../../text/lines.js";
import { accent, faint } from "../../text/style.js";
import type { Dashboard } from "../dashboard.js";
import { LineEditor } from "../line-editor.js";
import { type Notice, noticeLines, noticeOf } from "../notice.js";
import type { Key, Screen, Size, View } from "../screen.js";
import type { Asking } from "./picker.js";

interface Prompt<T> extends Asking<T> {
  text?: string;
  help?: string;
  /** Throws to refuse the text. */
  parse(text: string): T;
}

/** One line of text. */
export class PromptScreen<T> implements Screen {
  readonly title: string;
  #editor: LineEditor;
  #notice: Notice;

  constructor(
    private readonly dashboard: Dashboard,
    private readonly prompt: Prompt<T>,
  ) {
    this.title = prompt.title;
    this.#editor = new LineEditor(prompt.text);
  }

  press(key: Key): void {
    this.#notice = undefined;
    if (key === "enter") this.#accept();
    else if (key !== "escape") this.#editor.press(key);
    else {
      this.dashboard.close(this);
      this.prompt.cancel?.();
    }
  }

  #accept(): void {
    let answer: T;
    try {
      answer = this.prompt.parse(this.#editor.text.trim());
    } catch (error) {
      this.#notice = noticeOf(error);
      return;
    }
    this.dashboard.close(this);
    this.prompt.done(answer);
  }

  view({ width }: Size): View {
    const { question, help = "" } = this.prompt;
    const entry = `${accent("❯")} ${this.#editor.line(width - 2)}`;
    return {
      lines: [
        ...wrap(question, width),
        "",
        entry,
        "",
        ...wrap(help, width).map(faint),
        ...noticeLines(this.#notice, width),
      ],
      hints: [
        ["enter", "accept"],
        ["ctrl-u", "clear"],
        ["esc", "back"],
      ],
    };
  }
}
