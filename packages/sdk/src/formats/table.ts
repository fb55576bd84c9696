/** A table as text. Columns are typed only when an analysis asks for them, so ids keep every digit. */
export interface Table {
  /** Its file, for messages. */
  name: string;
  columns: Column[];
  rowCount: number;
}

export interface Column {
  name: string;
  /** Trimmed text, with null for a missing value. */
  cells: (string | null)[];
}
