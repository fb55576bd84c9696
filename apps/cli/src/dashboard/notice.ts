import { hanging } from "../text/lines.js";
import { accent, caution } from "../text/style.js";

/** What a screen has to say about the last thing that was done. */
export type Notice = { text: string; isError?: boolean } | undefined;

export const noticeOf = (error: unknown): Notice => ({
  text: error instanceof Error ? error.message : String(error),
  isError: true,
});

export const noticeLines = (notice: Notice, width: number, most = 6): string[] =>
  notice ? hanging(notice.isError ? caution("! ") : accent("✓ "), notice.text, width).slice(0, most) : [];
