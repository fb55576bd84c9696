import { InputError } from "../../../errors.js";
import { readBytes } from "../../../formats/bytes.js";
import { damaged } from "../../../formats/faults.js";
import { baseName, stemOf } from "../../../formats/names.js";
import type { Source } from "../../../formats/source.js";
import { textOf } from "../../../formats/tables/cells.js";
import { missingOption } from "../../../registry/options.js";
import { type ScanSettings, scanOptions } from "../descriptor.js";

/** Image j is taken at `start` + j × `tr` seconds, on the clock of the events. */
export interface Timing {
  images: number;
  tr: number;
  start: number;
}

const MOST_SIDECAR_BYTES = 50e6;
/** Headers round it; over 1,000 images this much is still only one of them. */
const SAME_TR = 1e-3;

export const seconds = (value: number): string => `${Number(value.toPrecision(6))} s`;

async function readSidecar(bold: Source): Promise<{ name?: string; tr?: number; start?: number }> {
  const source = await bold.sibling?.(`${baseName(stemOf(bold.name))}.json`);
  if (!source) return {};
  const text = textOf(await readBytes(source, MOST_SIDECAR_BYTES));
  let fields: Record<string, unknown> | null;
  try {
    fields = JSON.parse(text);
  } catch {
    throw damaged(source.name, "it is not valid JSON");
  }
  const [tr, start] = ["RepetitionTime", "StartTime"].map((key) => {
    const value = fields?.[key] ?? undefined;
    if (value === undefined || Number.isFinite(value)) return value as number | undefined;
    throw damaged(source.name, `its ${key} is not a number`);
  });
  return { name: source.name, tr, start };
}

export async function timingOf(bold: Source, images: number, inHeader: number | undefined, settings: ScanSettings) {
  if (settings.forceTr && !settings.tr) throw missingOption("tr", "The repetition time that --force-tr is to use");
  const sidecar = await readSidecar(bold);
  const claims = [
    { by: "--tr", tr: settings.tr },
    { by: sidecar.name, tr: sidecar.tr },
    { by: `the header of ${bold.name}`, tr: inHeader },
  ].flatMap(({ by, tr }) => (tr === undefined ? [] : [{ by, tr }]));
  const [first, ...others] = claims;
  const { min, max } = scanOptions.tr;
  const fix = "If you know the right one, give it as --tr SECONDS --force-tr.";
  if (!first) {
    const problem = `Neither the header of ${bold.name} nor a JSON file beside it gives the repetition time.`;
    throw new InputError("no-tr", { culprit: bold.name, problem, fix: "Give it with --tr SECONDS." });
  }
  const other = others.find(({ tr }) => Math.abs(tr / first.tr - 1) > SAME_TR);
  if (other && !settings.forceTr) {
    const problem = `The repetition time is ${seconds(first.tr)} by ${first.by}, but ${seconds(other.tr)} by ${other.by}.`;
    throw new InputError("tr-mismatch", { culprit: bold.name, problem, fix });
  }
  if (first.tr < min || first.tr > max) {
    const problem = `The repetition time is ${seconds(first.tr)} by ${first.by}, which no scan has. It may be in milliseconds.`;
    throw new InputError("bad-tr", { culprit: bold.name, problem, fix });
  }
  return { images, tr: first.tr, start: settings.startTime ?? sidecar.start ?? 0 } satisfies Timing;
}
