import { clip, clipStart, widthOf } from "../text/lines.js";
import { accent, style } from "../text/style.js";
import { isCharacter, type Key } from "./screen.js";

export class LineEditor {
  #before: string[];
  #after: string[] = [];

  constructor(text = "") {
    this.#before = [...text];
  }

  get text(): string {
    return [...this.#before, ...this.#after].join("");
  }

  /** Returns whether the key was one that edits. */
  press(key: Key): boolean {
    if (isCharacter(key)) this.#before.push(key);
    else if (key === "backspace") this.#before.pop();
    else if (key === "left") this.#after.unshift(...this.#before.splice(-1));
    else if (key === "right") this.#before.push(...this.#after.splice(0, 1));
    else if (key === "home" || key === "ctrl-a") this.#after.unshift(...this.#before.splice(0));
    else if (key === "end" || key === "ctrl-e") this.#before.push(...this.#after.splice(0));
    else if (key === "ctrl-u") this.#before = [];
    else return false;
    return true;
  }

  line(width: number): string {
    const before = clipStart(this.#before.join(""), width - 3);
    const room = width - widthOf(before) - 2;
    if (!style.level || !this.#after.length) return before + accent("▏") + clip(this.#after.join(""), room);
    return before + style.inverse(clip(this.#after[0], 2)) + clip(this.#after.slice(1).join(""), room);
  }
}
