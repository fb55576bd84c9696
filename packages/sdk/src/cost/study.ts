import { tileWidthFor } from "../engine/tiles.js";
import type { Source } from "../formats/source.js";
import type { StudySettings } from "../study/specs.js";
import { combine, type Demand } from "./demand.js";
import { type MapSources, type Survey, surveyMaps } from "./survey.js";
import { tablesDemand } from "./tables.js";

const WORK_PER_VALUE = { preparing: 60, smoothing: 600 };
/** A tile is held as floats, as doubles and as 16-bit integers. */
const TILE_BYTES_PER_VALUE = 14;
/** A name, an id, a row and an entry in the spec. */
const HELD_PER_MAP = 4000;

export interface StudyDemand extends Demand {
  people: number;
  features: number;
  survey: Survey;
}

export const tileBytes = (people: number, features: number): number =>
  TILE_BYTES_PER_VALUE * people * tileWidthFor(people, features);

/** Reading one set of maps, and holding its values. */
export function mapsDemand(survey: Survey, { smooth }: StudySettings): Demand {
  const { count, features, input, held, work } = survey;
  const binary = survey.binary && !smooth;
  const values = count * features * (binary ? 1 / 8 : 4);
  return {
    input,
    values,
    scratch: binary ? 0 : values,
    held: held + HELD_PER_MAP * count,
    serialWork: work + count * features * WORK_PER_VALUE[smooth ? "smoothing" : "preparing"],
  };
}

/** Further sets of maps like those of `survey`, for those that are given. */
export const alongside = (survey: Survey, settings: StudySettings, ...sets: (Source[] | undefined)[]): Demand =>
  combine(...sets.map((set) => Boolean(set?.length) && mapsDemand(survey, settings)));

/** Loading a study, and a window on it for each thread. */
export async function studyDemand(
  sources: MapSources & { paired?: Source[] },
  settings: StudySettings,
): Promise<StudyDemand> {
  const found = await surveyMaps(sources, settings);
  const survey = { ...found, binary: found.binary && !sources.paired?.length };
  const { count: people, features } = survey;
  const demand = combine(
    mapsDemand(survey, settings),
    alongside(survey, settings, sources.paired),
    tablesDemand(sources.table),
    { perThread: tileBytes(people, features) },
  );
  return { ...demand, people, features, survey };
}
