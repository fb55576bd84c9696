const missingWords = new Set(["", ".", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "#n/a", "#na", "#null!"]);
const plainNumber = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const date =
  /^(?:\d{1,4}([-/.])(?:\d{1,2}|\p{L}{3,9})\1\d{1,4}|\p{L}{3,9}\.? \d{1,2},? \d{4}|\d{1,2}\.? \p{L}{3,9}\.?,? \d{4}|\d{1,2}:\d\d)/u;

const powersOfTen = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** The value of a decimal of up to 15 digits, which one division gives exactly, or NaN for any other text. */
function shortDecimalIn(text: string): number {
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  if (text.length - start > 15) return Number.NaN;
  let digits = 0;
  let point = -1;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
    else if (code === 46 && point < 0) point = at;
    else return Number.NaN;
  }
  if (text.length - start === Number(point >= 0)) return Number.NaN;
  return (start ? -digits : digits) / powersOfTen[point < 0 ? 0 : text.length - point - 1];
}

export const isMissingWord = (text: string): boolean =>
  text.length < 7 && Number.isNaN(shortDecimalIn(text)) && missingWords.has(text.toLowerCase());

export const isPlainNumber = (text: string): boolean => !Number.isNaN(shortDecimalIn(text)) || plainNumber.test(text);

/** Stricter than `Number`, which also takes "", "0x1f" and "Infinity". */
export function numberIn(text: string): number {
  const short = shortDecimalIn(text);
  if (!Number.isNaN(short) || !plainNumber.test(text)) return short;
  const value = Number(text);
  return Number.isFinite(value) ? value : Number.NaN;
}

export const isNumber = (text: string): boolean => !Number.isNaN(numberIn(text));

export const isDateOrTime = (text: string): boolean => date.test(text);

/** Text without the differences that people do not mean: letter case, stray spaces and Unicode composition. */
export const fold = (text: string): string => text.trim().replace(/\s+/g, " ").normalize("NFC").toLowerCase();

/** What two cells share when they say the same: "F" and "f", or "1" and "1.0". Long ids keep every digit. */
export function keyOf(cell: string): string {
  const whole = /^0*([1-9]\d*|0)(?:\.0*)?$/.exec(cell);
  if (whole) return whole[1];
  return isNumber(cell) ? String(Number(cell)) : fold(cell);
}

/** A user's text, short and on one line, to stand in a message. */
export const quoted = (text: string): string =>
  `"${text.slice(0, 60).replace(/\p{Cc}/gu, " ")}${text.length > 60 ? "…" : ""}"`;

/** UTF-8, or UTF-16 where a byte-order mark says so, as Excel and PowerShell write it. */
export function textOf(bytes: Uint8Array): string {
  const mark = bytes[0] * 256 + bytes[1];
  return new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8").decode(bytes);
}
