import { InputError } from "../../../errors.js";
import { sourceOf } from "../../source.js";
import type { Table } from "../../table.js";
import { readTable } from "../read-table.js";
import type { TableOptions } from "../specs.js";

export const read = (content: string | Uint8Array, options?: TableOptions) =>
  readTable(sourceOf("scores.csv", content), options);

export const cellsOf = ({ columns }: Table) => Object.fromEntries(columns.map(({ name, cells }) => [name, cells]));

/** The InputError that `action` ends in. */
export async function refusal(action: () => unknown): Promise<InputError> {
  try {
    await action();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  throw new Error("Nothing was refused.");
}
