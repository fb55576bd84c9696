import { Writable } from "node:stream";
import { render } from "ink";
import { App, HEADER_ROWS } from "./app.js";
import type { Dashboard } from "./dashboard.js";

// The alternate screen, with no cursor and no wrapping; and back.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";
// A terminal that knows these shows a frame all at once. The others ignore them.
const [BEGIN_FRAME, END_FRAME] = ["\x1b[?2026h", "\x1b[?2026l"];
const SIGNAL_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/**
 * Takes whole frames from Ink and rewrites only the rows that changed. Ink's own way of drawing a frame as tall as
 * the window is to clear the terminal, which flickers and erases the scrollback.
 */
class FramePainter extends Writable {
  columns = process.stdout.columns;
  rows = process.stdout.rows;
  isClosed = false;
  #frame: string[] = [];
  #body: string[] = [];
  #painted: string[] = [];

  readonly resize = (): void => {
    ({ columns: this.columns, rows: this.rows } = process.stdout);
    this.#painted = [];
    this.emit("resize");
  };

  readonly paintBody = (lines: string[]): void => {
    this.#body = lines;
    queueMicrotask(this.#paint);
  };

  override _write(frame: Buffer, _: string, done: () => void): void {
    this.#frame = frame.toString().split("\n");
    queueMicrotask(this.#paint);
    done();
  }

  readonly #paint = (): void => {
    const next = Array.from({ length: this.rows || 24 }, (_, row) => {
      const bodyLine = this.#body[row - HEADER_ROWS];
      return bodyLine ? ` ${bodyLine}` : (this.#frame[row] ?? "");
    });
    const changes = next
      .map((line, row) => (line === this.#painted[row] ? "" : `\x1b[${row + 1}H${line}\x1b[K`))
      .join("");
    this.#painted = next;
    if (changes && !this.isClosed) process.stdout.write(BEGIN_FRAME + changes + END_FRAME);
  };
}

/** Shows a dashboard until it ends, and leaves the terminal as it was however that happens. True if by Ctrl-C. */
export async function takeTerminal(dashboard: Dashboard): Promise<boolean> {
  const painter = new FramePainter();
  const exitOn = (signal: keyof typeof SIGNAL_CODES) => process.exit(SIGNAL_CODES[signal]);
  process.stdout.write(ENTER);
  const ink = render(<App dashboard={dashboard} paintBody={painter.paintBody} />, {
    stdout: painter as unknown as NodeJS.WriteStream,
    // In this mode Ink writes each frame whole, with no cursor movements.
    debug: true,
    exitOnCtrlC: false,
    patchConsole: false,
  });
  ink.waitUntilExit().catch(dashboard.fail);
  process.stdout.on("resize", painter.resize);
  process.on("uncaughtException", dashboard.fail);
  const leave = () => {
    painter.isClosed = true;
    ink.unmount();
    process.stdout.write(LEAVE);
  };
  process.on("exit", leave);
  for (const signal of Object.keys(SIGNAL_CODES)) process.on(signal, exitOn);
  try {
    return await dashboard.ended;
  } finally {
    process.stdout.off("resize", painter.resize);
    process.off("uncaughtException", dashboard.fail).off("exit", leave);
    for (const signal of Object.keys(SIGNAL_CODES)) process.off(signal, exitOn);
    leave();
  }
}
