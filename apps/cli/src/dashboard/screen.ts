/** A named key, such as "enter" or "ctrl-u", or one typed character. */
export type Key = string;

export const isCharacter = (key: Key): boolean => [...key].length === 1;

export interface Size {
  width: number;
  height: number;
}

/** A key, and what it does. */
export type Hint = [key: string, action: string];

export interface View {
  /** Styled lines that fit the size that was given. */
  lines: string[];
  /** Most needed first: those that do not fit are left off. */
  hints: Hint[];
}

export interface Screen {
  /** Its part of the trail at the top. */
  title: string;
  view(size: Size): View;
  press(key: Key): void;
}

/** Fills the height, with `bottom` at the foot. */
export function topAndBottom(top: string[], bottom: string[], height: number): string[] {
  const room = Math.max(0, height - bottom.length);
  return [...top.slice(0, room), ...Array<string>(Math.max(0, room - top.length)).fill(""), ...bottom];
}
