import { combine, type Demand } from "../../cost/demand.js";
import { surveyMaps } from "../../cost/survey.js";
import { formatOf } from "../../formats/names.js";
import { MB } from "../../memory.js";
import type { Sources } from "../../registry/analysis.js";
import type { ExtractSettings, extractInputs, ScanSettings } from "./descriptor.js";

type Files = Sources<typeof extractInputs>;

const WORK_PER_VALUE = 400;

/** Reading and fitting one run at a time. Runs are taken to be like the first. */
export async function scansDemand({ bold = [], mask }: Files, settings: ScanSettings): Promise<Demand> {
  const images = bold.filter(({ name }) => formatOf(name) === "image");
  const named = images.filter(({ name }) => /_bold\./.test(name));
  const runs = named.length ? named : images;
  const { count, features, input, held, work } = await surveyMaps({ maps: runs, mask }, settings);
  const perRun = (count / Math.max(1, runs.length)) * features;
  return {
    people: new Set(runs.map(({ name }) => /sub-[a-z\d]+/i.exec(name)?.[0])).size,
    features,
    input,
    serialWork: work,
    work: WORK_PER_VALUE * count * features,
    held: Math.min(held, 40 * features + perRun) + 10 * perRun,
    batches: perRun,
  };
}

export async function demandOf(sources: Files, settings: ExtractSettings): Promise<Demand> {
  const scans = await scansDemand(sources, settings);
  return combine(scans, { spare: Math.min(settings.keep * MB, (8 * (scans.work ?? 0)) / WORK_PER_VALUE) });
}
