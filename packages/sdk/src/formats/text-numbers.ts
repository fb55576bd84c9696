import { damaged } from "./faults.js";

const SPELLED: Record<string, number> = { nan: Number.NaN, inf: Number.POSITIVE_INFINITY };

/** Exactly `count` numbers separated by white space. `what` names them in an error. */
export function parseNumbers(name: string, what: string, text: string, count: number): Float64Array {
  const miscounted = () => damaged(name, `${what} should be ${count} numbers`);
  if (!(Number.isInteger(count) && count >= 0 && count <= (text.length + 1) / 2)) throw miscounted();
  const values = new Float64Array(count);
  let found = 0;
  for (let at = 0; at < text.length; at++) {
    if (text.charCodeAt(at) <= 32) continue;
    if (found === count) throw miscounted();
    // Long lists are mostly vertex numbers, which are read without cutting the text up.
    const start = at;
    let whole = 0;
    for (let code = text.charCodeAt(at); code > 32; code = ++at < text.length ? text.charCodeAt(at) : 0) {
      whole = code >= 48 && code <= 57 ? whole * 10 + (code - 48) : Number.NaN;
    }
    values[found++] = whole < 1e15 ? whole : parseWord(name, what, text.slice(start, at));
  }
  if (found < count) throw miscounted();
  return values;
}

function parseWord(name: string, what: string, word: string): number {
  const value = Number(word);
  if (!Number.isNaN(value)) return value;
  const spelled = /^([+-]?)(nan|inf)$/.exec(word.toLowerCase());
  if (!spelled) throw damaged(name, `${what} should be numbers, and ${JSON.stringify(word.slice(0, 20))} is not`);
  return SPELLED[spelled[2]] * (spelled[1] === "-" ? -1 : 1);
}
