import type { TableBlock } from "@truer/sdk";
import type { Background, BrainFigure } from "@truer/sdk/report";
import { clip, padEnd, padStart } from "../../text/lines.js";
import { faint } from "../../text/style.js";
import { columnGroups, columnWidths } from "../../text/table.js";
import { Cursor } from "../cursor.js";
import type { Hint, Key, Screen, Size, View } from "../screen.js";
import { type BrainView, viewsOf } from "./brain-views.js";
import { ScrollPage } from "./scroll.js";

/** A brain figure above the table of its clusters. The figure follows the selected row. */
export class BrainPage implements Screen {
  readonly #cursor = new Cursor();
  #made?: BrainView[];
  #open = 0;
  #reading?: ScrollPage;

  constructor(
    readonly title: string,
    private readonly figure: BrainFigure,
    /** The rest of the section: under the figure if there is room, and otherwise in its place on request. */
    private readonly words: (size: Size) => string[],
    private readonly table: TableBlock | undefined,
    private readonly background?: Background,
  ) {}

  get #views(): BrainView[] {
    this.#made ??= viewsOf(this.figure, this.background);
    return this.#made;
  }

  press(key: Key): void {
    if (key === "w") this.#reading = this.#reading ? undefined : new ScrollPage(this.title, this.words);
    else if (this.#reading) this.#reading.press(key);
    else this.#move(key);
  }

  #move(key: Key): void {
    const views = this.#views;
    const rows = this.table?.rows ?? [];
    if (key === "v") this.#open = (this.#open + 1) % views.length;
    if (views[this.#open].press?.(key)) return;
    if (!this.#cursor.press(key === "n" ? "down" : key === "p" ? "up" : key, rows.length)) return;
    const peak = this.figure.peaks.find(({ id }) => id === Number.parseInt(rows[this.#cursor.index]?.[0], 10));
    if (!peak) return;
    const shows = views.map((view) => view.goTo(peak.feature));
    if (!shows[this.#open]) this.#open = Math.max(0, shows.indexOf(true));
  }

  /** One line a row, and the columns that fit. The whole table is among the words. */
  #tableLines(table: TableBlock, { width, height }: Size): string[] {
    const widths = columnWidths(table, Number.POSITIVE_INFINITY).map((natural) =>
      Math.min(natural, Math.floor(width / 2)),
    );
    const [group] = columnGroups(widths, width - 2);
    const line = (cells: string[]) =>
      group
        .map((at) => (table.columns[at].numeric ? padStart : padEnd)(clip(cells[at] ?? "", widths[at]), widths[at]))
        .join("  ");
    return [
      `  ${faint(line(table.columns.map(({ label }) => label)))}`,
      ...this.#cursor.lines(table.rows, height - 1, line),
    ];
  }

  view({ width, height }: Size): View {
    const reading = this.#reading?.view({ width, height });
    if (reading) return { ...reading, hints: [...reading.hints, ["w", "figure"]] };
    const { table } = this;
    const view = this.#views[this.#open];
    const rowCount = table?.rows.length ?? 0;
    const reserved = rowCount ? 1 + Math.min(rowCount, Math.max(3, Math.floor(height / 5))) : 0;
    const picture = view.lines({ width, height: height - reserved });
    const gap = picture.length + (rowCount ? rowCount + 1 : 0) < height ? [""] : [];
    const room = height - picture.length - gap.length;
    const clusters = table && rowCount ? this.#tableLines(table, { width, height: room }) : [];
    const words = [...(clusters.length ? [""] : []), ...this.words({ width, height })];
    const wordsFit = clusters.length + words.length <= room;
    const hints: (Hint | false)[] = [
      ...view.hints,
      rowCount > 0 && [view.press ? "n p" : "↑↓", "cluster"],
      this.#views.length > 1 && ["v", "view"],
      !wordsFit && ["w", "words"],
    ];
    const lines = [...picture, ...gap, ...clusters, ...(wordsFit ? words : [])];
    return { lines, hints: hints.filter((hint) => !!hint) };
  }
}
