import { InputError, type Warning } from "../../errors.js";
import type { MapFile } from "../../formats/map-file.js";
import type { Source } from "../../formats/source.js";
import type { Column, Table } from "../../formats/table.js";
import { columnsNamed, findColumn, holdsNumbers, numbersOf } from "../../formats/tables/columns.js";
import { listOf } from "../../wording.js";
import { namesGroups } from "../people/group-names.js";
import { readFeatureTables } from "../people/people.js";
import type { StudySettings } from "../specs.js";
import { columnWriter } from "../write.js";
import { vectorLayout } from "./edges.js";
import { FEATURE_TABLE, pickNames } from "./feature-names.js";

/** The totals and quality counts that FreeSurfer's aparcstats2table and asegstats2table put after the regions. */
const WHOLE_BRAIN =
  /^(eTIV|(EstimatedTotal)?IntraCranialVol|(BrainSeg|SupraTentorial|Mask)Vol.*|(SubCort|Total)GrayVol|([lr]h)?(CortexVol|C(erebral|ortical)WhiteMatterVol|SurfaceHoles)|[lr]h_(MeanThickness_thickness|WhiteSurfArea_area))$/i;

/** As a feature, one of these would let the brain take the credit for what it predicts. */
const OF_PERSON =
  /^(?:age(?:[_ ]?(?:in[_ ]?)?(?:years|yrs|months|at[_ ]?scan))?|sex|gender|bmi|education|handedness|iq|group|diagnosis)$/i;

/** What pandas and R call the row numbers that they save, and what an unnamed column is called here. */
const UNNAMED = /^(unnamed: 0|column 1|x|\.{3}1|index|)$/i;
const isRowNumbers = ({ name, cells }: Column) =>
  UNNAMED.test(name) && cells.every((cell) => /^\d+$/.test(cell ?? "")) && new Set(cells).size === cells.length;

/** A region may be called "centre" or "sub" too, but its values are not whole numbers. */
const isGroupCodes = ({ name, cells }: Column) =>
  namesGroups(name) && cells.every((cell) => /^\d*(?:\.0+)?$/.test(cell ?? ""));

export interface FeatureWishes {
  /** Columns of the model. As features they would correlate with themselves. */
  needs?: readonly string[];
  /** Exactly these features, as far as they are there. */
  only?: readonly string[];
}

function chooseColumns(
  table: Table,
  idColumn: string | undefined,
  patterns: string[] | undefined,
  wishes: FeatureWishes,
) {
  const warnings: Warning[] = [];
  const leaveOut = (names: string[], code: string, why: string) => {
    if (names.length) warnings.push({ code, message: `Not analysed as features, ${why}: ${listOf(names, 30)}.` });
  };
  const columns = table.columns.filter((column) => column.name !== idColumn);
  const named = (names: readonly string[]) => {
    const wanted = new Set(names);
    return columns.filter((column) => wanted.has(column.name));
  };
  if (wishes.only) return { columns: named(wishes.only), warnings };

  const namesOf = (some: Column[]) => some.map((column) => column.name);
  leaveOut(namesOf(columns.filter(isRowNumbers)), "row-numbers", "because they number the rows");
  leaveOut(namesOf(columns.filter(isGroupCodes)), "group-columns", "because their numbers name groups");
  const offered = namesOf(columns.filter((column) => !isRowNumbers(column) && !isGroupCodes(column)));
  const modelled = new Set(wishes.needs?.flatMap((name) => columnsNamed(table, name)));
  const ofPerson = new Set(
    namesOf(columns.filter((column) => OF_PERSON.test(column.name) && !modelled.has(column) && holdsNumbers(column))),
  );
  const { picked, setAside } = pickNames(offered, patterns, (name) => WHOLE_BRAIN.test(name) || ofPerson.has(name));
  const toAdd = "(name one in --features to add it)";
  leaveOut(
    setAside.filter((name) => !ofPerson.has(name)),
    "whole-brain-columns",
    `because they sum up the whole brain ${toAdd}`,
  );
  leaveOut(
    setAside.filter((name) => ofPerson.has(name)),
    "person-columns",
    `because they do not measure the brain ${toAdd}`,
  );
  const candidates = named(picked);
  leaveOut(
    namesOf(candidates.filter((column) => modelled.has(column))),
    "model-columns",
    "because the model uses them",
  );
  const unused = candidates.filter((column) => !modelled.has(column));
  const numeric = new Set(unused.filter(holdsNumbers));
  leaveOut(namesOf(unused.filter((column) => !numeric.has(column))), "text-columns", "because they hold text");
  return { columns: [...numeric], warnings };
}

/** Tables with a row for each person, joined by id, as a stack of maps. */
export async function openFeatureTables(
  sources: Source[],
  settings: StudySettings,
  wishes: FeatureWishes,
): Promise<MapFile> {
  const { table, ids, idColumn, warnings } = await readFeatureTables(sources, settings);
  const name = listOf(sources.map((source) => source.name));
  const chosen = chooseColumns(table, idColumn, settings.features, wishes);
  if (!chosen.columns.length) {
    const problem = `${name} has no column of numbers ${wishes.only ? "with the name of a needed feature" : "to analyse"}.`;
    throw new InputError("no-features", {
      culprit: name,
      problem,
      fix: "Give a row for each person and a column for each feature.",
    });
  }
  const names = chosen.columns.map((column) => column.name);
  // Looking up a name that is there twice throws the error that says so.
  if (new Set(names).size < names.length) findColumn(table, names.find((each, i) => names.indexOf(each) < i) as string);
  const values = chosen.columns.map((column) => numbersOf(column, table));
  const layout = vectorLayout(name, names.length, settings.edgeOrder, names);
  return {
    name,
    format: FEATURE_TABLE,
    layout,
    count: ids.length,
    mapNames: idColumn === undefined ? undefined : ids,
    warnings: [...warnings, ...chosen.warnings],
    write: columnWriter(layout),
    async *maps() {
      const map = new Float64Array(values.length);
      for (let row = 0; row < ids.length; row++) {
        for (let column = 0; column < map.length; column++) map[column] = values[column][row];
        yield map;
      }
    },
  };
}
