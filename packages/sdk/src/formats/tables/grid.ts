/** The cells of a text file or a sheet, before anything is known of titles, headers or numbers. */
export interface Grid {
  /** The file, and the sheet if there is a choice, for messages. */
  name: string;
  /** Trimmed cells, with "" for an empty one. Wholly empty rows are left out. */
  rows: string[][];
  /** The line of each row, from 1. */
  lines: number[];
  /** What parts the cells: " " is any run of spaces, and "\n" a file of one column. */
  separator: string | "sheet";
  /** In a sheet: the cells that look like plain numbers but were typed as text. */
  numbersAsText?: Set<string>;
  /** The text stops without a line end, as it does when a file is cut off. */
  endsAbruptly?: boolean;
}

export const isFilled = (cell: string | undefined): boolean => Boolean(cell);

/** A remark or a code fence, but not a spreadsheet's #N/A or #DIV/0!. */
export const isComment = (text: string): boolean => /^(?:#(?!N\/A|[A-Z/0]+[!?])|% |```)/.test(text);

export const countWhere = <T>(items: readonly T[], test: (item: T) => boolean): number =>
  items.reduce((count, item) => count + Number(test(item)), 0);

/** The commonest value, or the largest of several equally common. */
export function modeOf(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, m], [b, n]) => n - m || b - a)[0]?.[0] ?? 0;
}
