import { existsSync } from "node:fs";
import { join } from "node:path";
import { commandLines } from "../../text/command-line.js";
import { clip, paragraphs, printable, widthOf, wrap } from "../../text/lines.js";
import { accent, faint, strong, style } from "../../text/style.js";
import type { Dashboard } from "../dashboard.js";
import { type Notice, noticeLines, noticeOf } from "../notice.js";
import { pagesOf } from "../pages/pages.js";
import { ScrollPage } from "../pages/scroll.js";
import { type Hint, type Key, type Screen, type Size, topAndBottom, type View } from "../screen.js";
import type { Shown } from "../session/session.js";
import { expandHome } from "./files.js";
import { PromptScreen } from "./prompt.js";
import { work } from "./working.js";

interface Origin {
  title: string;
  /** The command line that gives this result, and saves it in `out`. */
  command?(out?: string): string[];
  /** It is the session's latest run. */
  canSave?: boolean;
}

export function showCommand(dashboard: Dashboard, command: string[]): void {
  const page = new ScrollPage("command", ({ width }) => [
    faint("This command does the same:"),
    "",
    ...commandLines(command, width).flatMap((line) => wrap(line, width)),
  ]);
  const screen: Screen = {
    title: page.title,
    press: (key) => (["escape", "enter", "c", "q"].includes(key) ? dashboard.close(screen) : page.press(key)),
    view(size) {
      const { lines, hints } = page.view(size);
      return { lines, hints: [...hints, ["esc", "back"]] };
    },
  };
  dashboard.open(screen);
}

function unusedFolder(stem: string): string {
  let number = 1;
  while (existsSync(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/** As many titles as fit, around the open one. */
function tabLine(titles: string[], open: number, width: number): string {
  const tabs = titles.map((title, index) => {
    const text = clip(title, width - 8);
    return index !== open ? faint(` ${text} `) : style.level ? style.inverse(strong(accent(` ${text} `))) : `[${text}]`;
  });
  const span = (first: number, end: number) => widthOf(tabs.slice(first, end).join("")) + 2;
  let [first, end] = [open, open + 1];
  if (end < tabs.length && span(first, end + 1) <= width) end++;
  while (first > 0 && span(first - 1, end) <= width) first--;
  while (end < tabs.length && span(first, end + 1) <= width) end++;
  return (first ? faint("‹") : "") + tabs.slice(first, end).join("") + (end < tabs.length ? faint("›") : "");
}

/** A presentation, page by page. */
export class ResultScreen implements Screen {
  readonly title: string;
  readonly #pages: Screen[];
  #open = 0;
  #savedIn?: string;
  #notice: Notice;

  constructor(
    private readonly dashboard: Dashboard,
    private readonly shown: Shown,
    private readonly origin: Origin,
  ) {
    this.title = origin.title;
    this.#pages = pagesOf(shown);
    if (origin.canSave) dashboard.farewell = (width) => this.#farewell(width);
  }

  #farewell(width: number): string[] {
    return paragraphs([
      wrap(this.shown.presentation.headline.join(" "), width),
      commandLines(this.origin.command?.(this.#savedIn) ?? [], width),
      [
        this.#savedIn
          ? printable(`The report is ${join(this.#savedIn, "report.html")}`)
          : "It was not saved. Add --out DIR to save it.",
      ],
    ]);
  }

  press(key: Key): void {
    const { command, canSave } = this.origin;
    const count = this.#pages.length;
    const page = this.#pages[this.#open];
    const arrowsTurn = page instanceof ScrollPage;
    this.#notice = undefined;
    if (key === "escape" || key === "e") this.dashboard.close(this);
    else if (key === "q") this.dashboard.quit();
    else if (key === "s" && canSave) this.#askFolder();
    else if (key === "c" && command) showCommand(this.dashboard, command(this.#savedIn));
    else if (key === "tab" || (arrowsTurn && key === "right")) this.#open = (this.#open + 1) % count;
    else if (key === "shift-tab" || (arrowsTurn && key === "left")) this.#open = (this.#open + count - 1) % count;
    else if (/^[1-9]$/.test(key)) this.#open = Math.min(count, Number(key)) - 1;
    else page.press(key);
  }

  #askFolder(): void {
    const offered = this.#savedIn ?? unusedFolder(this.shown.analysis);
    this.dashboard.open(
      new PromptScreen(this.dashboard, {
        title: "save",
        question: "In which folder should the report, maps and tables go?",
        help: `Leave it empty for ${offered}. An earlier result in the folder is replaced; other files are left alone.`,
        parse: (text) => expandHome(text) || offered,
        done: (out) => this.#save(out),
      }),
    );
  }

  #save(out: string): void {
    work(this.dashboard, {
      title: "saving",
      start: (context) => this.dashboard.session.save({ out }, context),
      done: ({ files, unmade: [unmade] }) => {
        this.#savedIn = out;
        this.#notice = unmade
          ? noticeOf(`Saved, but without ${unmade.name}: ${unmade.reason}`)
          : { text: `Saved ${files.length} files. The report is ${join(out, "report.html")}` };
      },
      failed: (error) => {
        this.#notice = noticeOf(error);
      },
    });
  }

  view({ width, height }: Size): View {
    const { command, canSave } = this.origin;
    const notice = noticeLines(this.#notice, width);
    const page = this.#pages[this.#open].view({ width, height: height - 2 - notice.length });
    const tabs = tabLine(
      this.#pages.map(({ title }) => title),
      this.#open,
      width,
    );
    const hints: (Hint | false | undefined)[] = [
      this.#pages.length > 1 && ["tab", "page"],
      ...page.hints,
      canSave && ["s", "save"],
      ["esc", command ? "options" : "back"],
      command && ["c", "command"],
      ["q", "quit"],
    ];
    return { lines: topAndBottom([tabs, "", ...page.lines], notice, height), hints: hints.filter((hint) => !!hint) };
  }
}
