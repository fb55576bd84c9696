import { InputError } from "../errors.js";
import { decodeText, readBytes } from "../formats/bytes.js";
import { extensionOf } from "../formats/names.js";
import type { Source } from "../formats/source.js";
import type { Column } from "../formats/table.js";
import { isNumber } from "../formats/tables/cells.js";

const NUMBER_COLUMN = /^(index|id|value|number|(roi|label|region)[ _]?(id|index|number|label)?)$/i;
const NAME_COLUMNS = [/^name$/i, /name/i, /label|region|roi/i, /^/];

/** Lines such as "17 Left-Hippocampus 220 216 20 0", as in FreeSurfer's colour tables and AAL's list. */
function fromLines(text: string): Map<number, string> | undefined {
  const lines = text.split(/[\r\n]+/).filter((line) => !/^\s*(#|$)/.test(line));
  const names = new Map<number, string>();
  for (const line of lines) {
    const [, label, mark, rest] = /^\s*(\d+)([\t,; ])(.*)$/.exec(line) ?? [];
    if (!rest) return undefined;
    const words = rest.trim().split(mark === " " ? /\s+/ : mark);
    while (mark === " " && words.length > 1 && isNumber(words[words.length - 1])) words.pop();
    names.set(Number(label), (mark === " " ? words.join(" ") : words[0]).trim().replace(/^"(.*)"$/, "$1"));
  }
  return names.size ? names : undefined;
}

const holdsLabels = ({ cells }: Column) => cells.every((cell) => cell !== null && /^\d+(\.0*)?$/.test(cell));

/** The name of each label, from a table with a column of label numbers and a column of names. */
export async function readLabelNames(source: Source): Promise<Map<number, string>> {
  const isText = !["xlsx", "xlsm", "sav", "zsav"].includes(extensionOf(source.name));
  const listed = isText && fromLines(decodeText(await readBytes(source)));
  if (listed) return listed;
  const { readTable } = await import("../formats/tables/read-table.js");
  const { columns } = await readTable(source);
  const numbers = columns.filter(holdsLabels);
  const labels =
    numbers.find(({ name }) => NUMBER_COLUMN.test(name)) ?? numbers.find((column) => column === columns[0]);
  const words = columns.filter(({ cells }) => cells.some((cell) => cell !== null && !isNumber(cell)));
  const [names] = NAME_COLUMNS.flatMap((pattern) => words.filter(({ name }) => pattern.test(name)));
  if (labels && names)
    return new Map(names.cells.flatMap((name, row) => (name ? [[Number(labels.cells[row]), name]] : [])));
  throw new InputError("bad-atlas", {
    culprit: source.name,
    problem: `${source.name} does not have a column of label numbers and a column of names.`,
    fix: 'Give --atlas-names a table with the columns "index" and "name".',
  });
}
