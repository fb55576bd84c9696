import type { Key as InkKey } from "ink";
import type { Key } from "./screen.js";

const names: Partial<Record<keyof InkKey, Key>> = {
  upArrow: "up",
  downArrow: "down",
  leftArrow: "left",
  rightArrow: "right",
  pageUp: "pageup",
  pageDown: "pagedown",
  home: "home",
  end: "end",
  return: "enter",
  escape: "escape",
  backspace: "backspace",
  // Ink gives this name to the key that most terminals send for Backspace.
  delete: "backspace",
};

const controls: Record<string, Key> = {
  "\r": "enter",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
};

/** The keys in one piece of input. Text that is pasted, or typed quickly, arrives in one piece. */
export function keysOf(input: string, key: InkKey): Key[] {
  if (key.tab) return [key.shift ? "shift-tab" : "tab"];
  const named = Object.entries(names).find(([flag]) => key[flag as keyof InkKey]);
  if (named) return [named[1]];
  if (key.ctrl) return [`ctrl-${input}`];
  // Escape with a letter close behind it looks like Alt.
  const before = key.meta ? ["escape"] : [];
  const typed = [...input].map(
    (each) => controls[each] ?? (each < " " ? `ctrl-${String.fromCharCode(each.charCodeAt(0) + 96)}` : each),
  );
  return [...before, ...typed];
}
