import { voxelSizes } from "../../formats/affine.js";
import type { Block, Presentation, Section, TableBlock } from "../../report/presentation.js";
import type { MapSet } from "../../study/study.js";
import { countOf, countOfFeatures, formatCount, listOf } from "../../wording.js";
import type { ColumnSummary, InspectResult, PersonSummary } from "./result.js";

/** Past this, a terminal shows only the people who need a look, and the report shows everyone. */
const SHORT_LIST = 40;
const FLAG_WORDS = { "empty-map": "empty", "duplicate-maps": "duplicate", "outlying-map": "outlier" };

const brief = (value?: number | null) =>
  typeof value !== "number" ? "" : Number.isInteger(value) ? formatCount(value) : String(Number(value.toPrecision(6)));

/** A label that starts with # heads a column of numbers. */
const tableOf = (id: string, caption: string, labels: string[], rows: string[][]): TableBlock => ({
  kind: "table",
  id,
  caption,
  columns: labels.map((label) => (label.startsWith("#") ? { label: label.slice(1), numeric: true } : { label })),
  rows,
});

const sectionOf = (title: string, blocks: (Block | false | undefined)[]): Section[] => {
  const present = blocks.filter((block) => !!block);
  return present.length ? [{ title, blocks: present }] : [];
};

/** Where each voxel axis runs, such as "left, front and top". */
function directionsOf(affine: number[][]): string {
  const words = [
    ["left", "right"],
    ["back", "front"],
    ["bottom", "top"],
  ];
  return listOf(
    [0, 1, 2].map((axis) => {
      const row = [0, 1, 2].reduce((best, next) =>
        Math.abs(affine[next][axis]) > Math.abs(affine[best][axis]) ? next : best,
      );
      return words[row][Number(affine[row][axis] > 0)];
    }),
  );
}

function geometry({ affine, affineAssumed }: InspectResult): Section[] {
  if (!affine) return [];
  const sides = affineAssumed
    ? "Left and right are not recorded, so this affine is assumed and no result will name a side."
    : `The axes run towards the ${directionsOf(affine)}.`;
  const rows = affine.slice(0, 3).map((row, i) => ["xyz"[i], ...row.map((entry) => String(Number(entry.toFixed(4))))]);
  return sectionOf("Geometry", [
    {
      kind: "text",
      text: `Voxels are ${voxelSizes(affine)
        .map((mm) => Number(mm.toFixed(4)))
        .join(" × ")} mm. ${sides}`,
    },
    tableOf("affine", affineAssumed ? "Assumed affine" : "Affine", ["mm", "#i", "#j", "#k", "#offset"], rows),
  ]);
}

function columnTable(columns: ColumnSummary[]): TableBlock {
  const valuesOf = ({ levels, min, max, distinct }: ColumnSummary) =>
    levels
      ? listOf(levels, 6)
      : min === undefined
        ? `${formatCount(distinct)} different`
        : `${brief(min)} to ${brief(max)}`;
  const rows = columns.map((column) => [
    column.name,
    column.type + (column.problem ? " (unusable)" : ""),
    brief(column.missing),
    valuesOf(column),
  ]);
  return tableOf("columns", "Each column as an analysis would read it", ["Column", "Type", "#Missing", "Values"], rows);
}

function ofFile(result: InspectResult) {
  const { name, format, shape, dtype, min, max, sum, nanCount = 0, array, arrays = [] } = result;
  const which = arrays.length > 1 ? ` That is "${array}", one of ${countOf(arrays.length, "array")} in the file.` : "";
  const range =
    min === null
      ? "It has no value that is a number."
      : `They run from ${brief(min)} to ${brief(max)} and sum to ${brief(sum)}.`;
  const rows = arrays.map((each) => [each.name, each.shape.join(" × ")]);
  return {
    headline: [
      `${name} (${format}) holds ${shape.join(" × ") || 1} values${dtype ? `, stored as ${dtype}` : ""}.`,
      `${range} ${nanCount ? `${formatCount(nanCount)} ${nanCount > 1 ? "are" : "is"} NaN.` : "None is NaN."}${which}`,
    ],
    sections: [
      ...geometry(result),
      ...sectionOf("Arrays", [
        rows.length > 1 && tableOf("arrays", "Describe another with --array", ["Name", "Shape"], rows),
      ]),
    ],
  };
}

function ofTable({ name, rows = 0, columns = [], nanCount = 0, sheet, sheets }: InspectResult) {
  const numeric = columns.filter((column) => column.type === "number").length;
  return {
    headline: [
      `${name} has ${countOf(rows, "row")} and ${countOf(columns.length, "column")}, ${formatCount(numeric)} of numbers.`,
      nanCount ? `${countOf(nanCount, "cell has", "cells have")} no value.` : "Every cell has a value.",
      ...(sheets ? [`That is the sheet "${sheet}". --sheet chooses among ${listOf(sheets, 20)}.`] : []),
    ],
    sections: sectionOf("Columns", [columnTable(columns)]),
  };
}

/** The folder that all the paths start with. */
function sharedFolder(paths: string[]): string {
  let folder = paths[0].slice(0, paths[0].lastIndexOf("/") + 1);
  for (const path of paths)
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).lastIndexOf("/") + 1);
  return folder;
}

function peopleTables({ people = [], binary }: InspectResult): Block[] {
  const folder = sharedFolder(people.map((person) => person.file));
  const within = (path: string) => (path.startsWith(folder) ? path.slice(folder.length) : path);
  const labels = [
    "Id",
    "Map",
    binary ? "#Marked" : "#With data",
    "#NaN",
    "#Costs",
    ...(binary ? [] : ["#Mean"]),
    "Note",
  ];
  const rowOf = (person: PersonSummary) => [
    person.id,
    [person.file, person.pairedFile ?? []].flat().map(within).join(" − "),
    ...[binary ? person.nonZero : person.covered, person.nanCount, person.costs].map(brief),
    ...(binary ? [] : [person.globalSignal?.toPrecision(3) ?? ""]),
    person.flags.map((flag) => FLAG_WORDS[flag]).join(", "),
  ];
  const everyone = tableOf(
    "people",
    `Each person's map${folder && ` in ${folder}`}. Costs: what is lost because of that map alone`,
    labels,
    people.map(rowOf),
  );
  if (people.length <= SHORT_LIST) return [everyone];
  const costliest = [...people].sort((a, b) => b.costs - a.costs).slice(0, 5);
  const notable = people.filter(
    (person, i) => i < 3 || person.flags.length || (person.costs && costliest.includes(person)),
  );
  const caption = "The first maps, those that are flagged, and those that cost most coverage";
  return [tableOf("notable", caption, labels, notable.slice(0, SHORT_LIST).map(rowOf)), { ...everyone, detail: true }];
}

function meanFigure({ space, layers: { mean } }: MapSet, binary?: boolean): Block {
  const [caption, unit] = binary
    ? ["The share of people who are marked at each place", "share"]
    : ["The mean map", "mean"];
  return {
    kind: "brain",
    id: "mean",
    caption,
    unit,
    space,
    values: mean,
    passed: new Float32Array(mean.length).fill(1),
    peaks: [],
  };
}

function ofStudy(result: InspectResult, maps?: MapSet) {
  const {
    subjects = 0,
    features = 0,
    featureKind = "feature",
    people = [],
    dropped = [],
    columns = [],
    problem,
  } = result;
  const flagged = people.filter((person) => person.flags.length).map((person) => person.id);
  const analysed = countOfFeatures(features, featureKind);
  const zero = result.zeroIsData ? "Zero counts as data." : "A background of zeros counts as missing.";
  const reasons = dropped.map(({ id, reason }) => [id, reason]);
  return {
    headline: [
      `${countOf(subjects, "person has", "people have")} a map and a row in ${result.name}${dropped.length ? `, and ${formatCount(dropped.length)} more would be dropped` : ""}.`,
      `The maps (${result.format}${result.binary ? ", binary" : ""}) have ${result.space}. ${zero}`,
      problem ? `An analysis would stop. ${problem.problem} ${problem.fix}` : `${analysed} would be analysed.`,
      ...(flagged.length ? [`Look at the ${flagged.length > 1 ? "maps" : "map"} of ${listOf(flagged, 5)} first.`] : []),
    ],
    sections: [
      ...sectionOf("People", peopleTables(result)),
      ...sectionOf("Dropped", [
        reasons.length > 0 && tableOf("dropped", "Who would be dropped", ["Id", "Reason"], reasons),
      ]),
      ...sectionOf("Coverage", [maps && meanFigure(maps, result.binary)]),
      ...geometry(result),
      ...sectionOf("Table", [columnTable(columns)]),
    ],
  };
}

export function present(result: InspectResult, maps?: MapSet): Presentation {
  const body =
    result.kind === "study" ? ofStudy(result, maps) : result.kind === "table" ? ofTable(result) : ofFile(result);
  return {
    title: result.kind === "study" ? "The study as it would be read" : result.name,
    ...body,
    methods: [],
    references: [],
  };
}
