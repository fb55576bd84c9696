// A published RDM correlation, whose matrices are not at hand.
import type { RunContext } from "../../../context.js";
import { badOption, resolveOptions } from "../../../registry/options.js";
import { type Outcome, startResult } from "../../../registry/result.js";
import type { Interval } from "../../../stats/intervals.js";
import { reportedOptions, rsaOptions } from "../descriptor.js";
import type { Dimension, Given, ModelFit, RsaResult } from "../result.js";
import { formulaFor, reasonToWithhold } from "./implied.js";
import { dimensionCorrelation, rootOf } from "./law.js";
import { confidenceBelt } from "./simulated.js";

export type ReportedOptions = { r: number; n: number } & Partial<Pick<Given, "distance" | "modelDistance" | "seed">>;

const specs = {
  ...rsaOptions,
  r: { ...reportedOptions.r, required: true },
  n: { ...reportedOptions.n, required: true },
} as const;

export async function impliedDimension(
  options: ReportedOptions,
  context: RunContext = {},
): Promise<Outcome<RsaResult>> {
  const finish = startResult("rsa", context);
  const given = resolveOptions(specs, options);
  const { r, n, seed, method, dimensions = 1 } = given;
  const model = { kind: "matrix", distance: given.modelDistance } as const;
  const reason = reasonToWithhold(model, given);
  if (reason) throw badOption("method", method, `pearson with --r: ${reason}`);
  if (dimensions > 1)
    throw badOption("dimensions", dimensions, "1 with --r: its interval is simulated for one dimension");

  const invert = async (squared: boolean): Promise<{ r: number; ci: Interval }> => ({
    r: squared ? rootOf(r) : dimensionCorrelation(r),
    ci: (await confidenceBelt(n, squared, seed, context))(r),
  });
  const formula = formulaFor(model, given);
  const dimension: Dimension = { ...(await invert(formula !== "closed-form")), formula, dimensions };
  if (formula === "both") dimension.closedForm = await invert(false);
  const fit: ModelFit = {
    name: "the model",
    kind: "matrix",
    r,
    ci: null,
    intervals: { conditions: null },
    p: null,
    dimension,
  };
  const fields = { subjects: 0, ids: [], conditions: n, labels: [], models: [fit], comparisons: [] };
  return { result: { ...fields, ...finish({ ...given, permutations: 0 }, []) }, artefacts: [] };
}
