import { accent, faint, strong } from "../text/style.js";
import type { Key } from "./screen.js";

/** The selected row of a list, and the part of the list that is in sight. */
export class Cursor {
  index = 0;
  #first = 0;
  #page = 10;

  /** Returns whether the key was one that moves. */
  press(key: Key, count: number): boolean {
    const step = { up: -1, down: 1, pageup: -this.#page, pagedown: this.#page, home: -count, end: count }[key];
    if (step === undefined) return false;
    const wraps = Math.abs(step) === 1 && count > 0;
    this.index = wraps ? (this.index + step + count) % count : Math.max(0, Math.min(count - 1, this.index + step));
    return true;
  }

  scrollTo(first: number): void {
    this.#first = first;
  }

  /** Draws the rows in sight. Each line gets two columns in front, for the pointer or a sign that there is more. */
  lines<T>(rows: readonly T[], height: number, draw: (row: T, selected: boolean) => string): string[] {
    this.#page = Math.max(1, height);
    this.index = Math.max(0, Math.min(this.index, rows.length - 1));
    const margin = height > 4 ? 1 : 0;
    const first = Math.min(Math.max(this.#first, this.index + margin + 1 - this.#page), this.index - margin);
    this.#first = Math.max(0, Math.min(first, rows.length - this.#page));
    return rows.slice(this.#first, this.#first + this.#page).map((row, offset) => {
      const index = this.#first + offset;
      if (index === this.index) return `${accent("❯")} ${strong(draw(row, true))}`;
      const more = offset === 0 && index > 0 ? "↑" : offset === this.#page - 1 && index < rows.length - 1 ? "↓" : " ";
      return `${faint(more)} ${draw(row, false)}`;
    });
  }
}
