import { faint } from "../../text/style.js";
import type { Key, Screen, Size, View } from "../screen.js";

/** Lines that may be more than fit. They are made again only when the size changes. */
export class ScrollPage implements Screen {
  #first = 0;
  #drawn?: Size & { lines: string[] };

  constructor(
    readonly title: string,
    private readonly draw: (size: Size) => string[],
  ) {}

  press(key: Key): void {
    const page = (this.#drawn?.height ?? 10) - 2;
    const all = this.#drawn?.lines.length ?? 0;
    const steps: Record<Key, number> = {
      up: -1,
      down: 1,
      pageup: -page,
      pagedown: page,
      " ": page,
      home: -all,
      end: all,
    };
    this.#first = Math.max(0, this.#first + (steps[key] ?? 0));
  }

  view({ width, height }: Size): View {
    if (this.#drawn?.width !== width || this.#drawn.height !== height) {
      this.#drawn = { width, height, lines: this.draw({ width, height }) };
    }
    const { lines } = this.#drawn;
    this.#first = Math.max(0, Math.min(this.#first, lines.length - height));
    const below = lines.length - this.#first - height;
    const shown = lines.slice(this.#first, this.#first + height);
    if (below > 0) shown[height - 1] = faint(`↓ ${below + 1} more lines`);
    return { lines: shown, hints: lines.length > height ? [["↑↓", "scroll"]] : [] };
  }
}
