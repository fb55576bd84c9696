/** A table as text. Columns are typed only when an analysis asks for them, so ids keep every digit. */
export interface Table {
  /** Its file, for messages. */
  name: string;
  columns: Column[];
  rowCount: number;
  /** Whose row each is, once ids are known, for messages. */
  rowNames?: string[];
}

export interface Column {
  name: string;
  /** Trimmed text, with null for a missing value. Numbers have a decimal point and no thousands marks. */
  cells: (string | null)[];
  /** The file it came from, and the line of each cell there (0 for none), for messages. */
  origin?: { file: string; lines: Int32Array };
  /** Its numbers, such as 1,234, could be read in two ways, so they were left as written. */
  ambiguous?: true;
  /** Values that look like missing-value codes but were declared to be data. */
  kept?: number[];
  /** SPSS value labels, by the text of the cell. */
  labels?: Map<string, string>;
  /** Its file declares that its numbers stand for unordered groups. */
  nominal?: true;
}
