// From options to the terms that are tested and the terms that are adjusted for. No data are read here.
import { InputError } from "../errors.js";
import { badOption, missingOption } from "../registry/options.js";
import { distinctTerms, parseFormula, type Term, termKey, termName } from "./formula.js";

export interface DesignOptions {
  score?: readonly string[];
  covariates?: readonly string[];
  formula?: string;
  /** Tests the intercept. */
  oneSample?: boolean;
  site?: string;
  family?: string;
  familyType?: string;
  /** Only the columns that are named make groups: neither other columns nor identical maps do. */
  ignoreGroups?: boolean;
  method?: "pearson" | "rank";
  variance?: "unequal" | "equal";
}

/** One test: no tested terms means the mean is tested. */
export interface Hypothesis {
  name: string;
  tested: Term[];
  adjusted: Term[];
}

/** Without a formula a name is a column's name, whatever signs it holds. */
export function hypothesesOf({ score = [], covariates = [], formula, oneSample, site }: DesignOptions): Hypothesis[] {
  const siteTerm: Term[] = site === undefined ? [] : [[{ column: site, transform: "factor" }]];
  // The site is a category wherever it is named.
  const withSite = (terms: Term[]) =>
    terms.map((term) =>
      term.map((each) => (each.column.toLowerCase() === site?.toLowerCase() ? siteTerm[0][0] : each)),
    );
  const modelled = withSite(formula === undefined ? [] : parseFormula(formula, "--formula"));
  const listed = withSite(covariates.map((column) => [{ column }]));

  const hypothesis = (tested: Term[]): Hypothesis => {
    const keys = new Set(tested.map(termKey));
    const others = modelled.filter((term) => !keys.has(termKey(term)));
    return {
      name: tested.map(termName).join(" + ") || "mean",
      tested,
      adjusted: distinctTerms([...others, ...listed, ...siteTerm]),
    };
  };

  if (oneSample) {
    if (!score.length) return [hypothesis([])];
    throw new InputError("conflicting-options", {
      culprit: "--one-sample",
      problem: "--one-sample tests the maps' mean, so it takes no --score.",
      fix: "Leave one of them out. To adjust the mean for a column, name it in --covariates.",
    });
  }
  if (!score.length) {
    if (modelled.length) return [hypothesis([modelled[0]])];
    throw missingOption("score", "The column to correlate with the maps (or --one-sample to test their mean)");
  }
  return [...new Set(score)].map((name) => {
    const tested = withSite(formula === undefined ? [[{ column: name }]] : parseFormula(name, "--score"));
    if (!tested.length) throw badOption("score", name, "a term of the formula, or --one-sample to test the mean");
    return hypothesis(tested);
  });
}

/** The columns that everyone analysed must have a value in. A person with no family is a family of one. */
export function neededColumns(options: DesignOptions): string[] {
  const factors = hypothesesOf(options).flatMap(({ tested, adjusted }) => [...tested, ...adjusted].flat());
  return [...new Set(factors.map(({ column }) => column))];
}
