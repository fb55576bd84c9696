// Groups that the study has and the options do not name. Ignoring them makes p too small.
import { groupPositions } from "../collections.js";
import { InputError, type Warning } from "../errors.js";
import type { Column, Table } from "../formats/table.js";
import { quoted } from "../formats/tables/cells.js";
import { categoryOf, columnsNamed } from "../formats/tables/columns.js";
import { twoSidedP } from "../stats/distributions.js";
import { dot, orthonormalise } from "../stats/linear.js";
import { groupNames } from "../study/people/group-names.js";
import { bareName, isPersonName } from "../study/people/id-column.js";
import type { Study } from "../study/study.js";
import { countOf } from "../wording.js";
import { completeCases, copiesToJoin, designOf } from "./design.js";
import { buildModel, type Model } from "./model.js";
import { type DesignOptions, hypothesesOf, neededColumns } from "./terms.js";

export type Groups = Pick<DesignOptions, "family" | "familyType" | "site">;

interface Options extends DesignOptions {
  /** The score's numbers name classes. */
  categorical?: boolean;
  /** The column of people, where the analysis groups their samples itself. */
  subject?: string;
}

/** A score differs between sites when an F test gives a p below this. At .05, false alarms reached 7%. */
const SITE_P = 0.1;
const OTHERWISE = "--ignore-groups turns this off.";

function countsOf(column: Column) {
  const { levels, codes } = categoryOf(column);
  return { levels: levels.length, filled: codes.filter((code) => code >= 0).length };
}

export function repeats(column: Column): boolean {
  const { levels, filled } = countsOf(column);
  return levels > 1 && levels < filled;
}

/** A column called only "family" may be a scale or a history. Those have few values, or fractions. */
function namesFamilies(column: Column): boolean {
  const name = bareName(column.name);
  if (!groupNames.family.test(name) || !repeats(column)) return false;
  const { levels, filled } = countsOf(column);
  return name !== "family" || (3 * levels >= filled && !column.cells.some((cell) => /^\d*\.\d*[1-9]/.test(cell ?? "")));
}

function namesSites(column: Column): boolean {
  if (!groupNames.site.test(bareName(column.name))) return false;
  const { levels, filled } = countsOf(column);
  return levels > 1 && 2 * levels <= filled;
}

/** Whether the sites explain more of what is tested than chance would, given the covariates. */
function differsBetween(sites: number[][], { people, basis, probes }: Model): boolean {
  const indicators = sites.map((members) => {
    const indicator = new Float64Array(people);
    for (const person of members) indicator[person] = 1;
    return indicator;
  });
  const between = orthonormalise(indicators, basis).filter((column) => column.some(Boolean));
  const df = people - basis.length - between.length;
  if (!between.length || df < 1) return false;
  return probes.some((probe) => {
    const explained = between.reduce((sum, column) => sum + dot(column, probe) ** 2, 0);
    return twoSidedP(Math.sqrt(explained), df, between.length) < SITE_P / probes.length;
  });
}

/** Shuffling across sites is sound while the score is alike in all of them, so that case is left as it was asked. */
function reasonForSite(column: Column, study: Study, options: Options): string | undefined {
  const { table } = completeCases(study, [column.name]);
  const sites = groupPositions(categoryOf(columnsNamed(table, column.name)[0]).codes);
  const differing = hypothesesOf(options).find(({ tested, ...hypothesis }) => {
    const coded = options.categorical ? [[{ ...tested[0][0], transform: "factor" as const }]] : tested;
    const model = buildModel({ ...hypothesis, tested: coded }, table, { ...options, variance: "equal" });
    return tested.length && differsBetween(sites, model);
  });
  return differing && `${quoted(differing.name)} differs between its ${countOf(sites.length, "site")}`;
}

function checkAdjustable(study: Study, options: DesignOptions, said: string): void {
  try {
    designOf(study, { ...options, variance: "equal" });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, {
      ...error,
      problem: `${said} ${error.problem}`,
      fix: `${error.fix} ${OTHERWISE}`,
    });
  }
}

interface Found {
  groups: Groups;
  warning: Warning;
}

function findFamily({ columns }: Table, { familyType, subject }: Options, used: Set<Column>): Found | undefined {
  const free = columns.filter((column) => !used.has(column));
  const relatives = free.find(namesFamilies);
  const family = relatives ?? free.find((column) => !subject && isPersonName(column.name) && repeats(column));
  if (!family) return undefined;
  const type = relatives && !familyType && free.find(({ name }) => groupNames.familyType.test(bareName(name)));
  const typed = type ? `, and ${quoted(type.name)} as --family-type` : "";
  const message = `${quoted(family.name)} was taken as --family${typed}, since ${relatives ? "relatives" : "one person's maps"} are not independent. ${OTHERWISE}`;
  return {
    groups: { family: family.name, ...(type && { familyType: type.name }) },
    warning: { code: "found-family", message },
  };
}

function findSite(study: Study, options: Options, used: Set<Column>): Found | undefined {
  const column = study.table.columns.find((each) => !used.has(each) && namesSites(each));
  const reason = column && reasonForSite(column, study, options);
  if (!reason) return undefined;
  const site = column.name;
  const said = `${quoted(site)} was taken as --site and adjusted for, since ${reason}.`;
  checkAdjustable(study, { ...options, site, familyType: undefined }, said);
  return { groups: { site }, warning: { code: "found-site", message: `${said} ${OTHERWISE}` } };
}

function copyWarnings(study: Study, options: Options): Warning[] {
  const copies = copiesToJoin(study, options).length;
  const message = `Folds and null draws keep identical maps together, as they would a family (${countOf(copies, "set")}). ${OTHERWISE}`;
  return copies ? [{ code: "joined-copies", message }] : [];
}

/** The columns of families and sites to use, and the study with a warning for each group that was not named. */
export function findGroups(given: Study, options: Options): { study: Study; groups: Groups } {
  const { family, familyType, site, subject, ignoreGroups } = options;
  const needed = neededColumns(options);
  const study = completeCases(given, needed);
  const used = new Set([...needed, subject].flatMap((name) => (name ? columnsNamed(study.table, name) : [])));
  const found = [
    !ignoreGroups && family === undefined && findFamily(study.table, options, used),
    !ignoreGroups && site === undefined && findSite(study, options, used),
  ].flatMap((each) => each || []);
  return {
    study: {
      ...study,
      warnings: [...study.warnings, ...found.map(({ warning }) => warning), ...copyWarnings(study, options)],
    },
    groups: Object.assign({ family, familyType, site }, ...found.map(({ groups }) => groups)),
  };
}
