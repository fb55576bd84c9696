import type { Key, Screen } from "./screen.js";
import type { Session } from "./session/session.js";

/** The stack of screens. It lives outside React, so keys typed ahead always reach the screen they were meant for. */
export class Dashboard {
  readonly screens: Screen[] = [];
  /** Lines to leave in the terminal afterwards. */
  farewell: (width: number) => string[] = () => [];
  onChange = () => {};
  readonly #ending: { resolve(interrupted: boolean): void; reject(error: unknown): void };
  /** Settles on leaving: true if by Ctrl-C. */
  readonly ended: Promise<boolean>;

  constructor(readonly session: Session) {
    let ending = { resolve(_: boolean) {}, reject(_: unknown) {} };
    this.ended = new Promise((resolve, reject) => {
      ending = { resolve, reject };
    });
    this.#ending = ending;
  }

  get current(): Screen | undefined {
    return this.screens.at(-1);
  }

  open(screen: Screen): void {
    this.screens.push(screen);
    this.onChange();
  }

  /** Closes a screen and everything that was opened from it. */
  close(screen: Screen): void {
    const depth = this.screens.indexOf(screen);
    if (depth >= 0) this.screens.length = depth;
    this.onChange();
  }

  press(key: Key): void {
    try {
      if (key === "ctrl-c") this.#ending.resolve(true);
      else this.current?.press(key);
      this.onChange();
    } catch (error) {
      this.fail(error);
    }
  }

  readonly quit = (): void => this.#ending.resolve(false);
  readonly fail = (error: unknown): void => this.#ending.reject(error);
}
