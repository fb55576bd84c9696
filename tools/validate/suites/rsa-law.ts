import { createStudy, rsa, simulate } from "@truer/sdk";
import { dimensionCorrelation, distanceCorrelation } from "../../../packages/sdk/src/analyses/rsa/dimension/law.js";
import { centred, dot, meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { fit, matched, normals, rdmOf, streamOf, times } from "../rsa/worlds.js";
import { type Check, type Suite, type Validation, within } from "../suite.js";

const CLOSED_FORM = [
  [0.3, 0.07945],
  [0.5, 0.22394],
  [0.7, 0.45011],
  [0.9, 0.7773],
];

function correlation(first: Float64Array, second: Float64Array): number {
  const [a, b] = [first, second].map(centred);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

function independentPairs(v: Validation): Check[] {
  const random = streamOf("pairs", 0);
  const [x, noise] = times(2, () => new Float64Array(v.count(4_000_000)).map(random.normal));
  return CLOSED_FORM.flatMap(([rho, f]) => {
    const y = x.map((value, at) => rho * value + Math.sqrt(1 - rho * rho) * noise[at]);
    const through = (bend: (value: number) => number) => correlation(x.map(bend), y.map(bend));
    return [
      within(`Closed form at ${rho}`, distanceCorrelation(rho), f, 1e-5),
      within(`Simulated absolute differences at ${rho}`, through(Math.abs), f, v.tolerance(0.003)),
      within(
        `Simulated squared differences at ${rho}`,
        through((value) => value * value),
        rho * rho,
        v.tolerance(0.003),
      ),
    ];
  });
}

async function experiments(v: Validation): Promise<Check[]> {
  const law = async (conditions: number, runs: number, dimensions = 1) =>
    (await simulate({ name: "square-law", conditions, dimensions, runs: v.count(runs) })).result.values;
  const checks = [within("10 conditions", Number((await law(10, 3000)).euclidean), 0.405, v.tolerance(0.015))];
  checks.push(within("Spearman, 400 conditions", Number((await law(400, 200)).ranks), 0.36, v.tolerance(0.005)));
  for (const [dimensions, exact] of [
    [2, 0.464],
    [5, 0.478],
    [20, 0.487],
  ]) {
    const values = await law(200, 100, dimensions);
    checks.push(
      within(`Closed form, ${dimensions} dimensions`, Number(values.exact), exact, 0.001),
      within(`Simulated, ${dimensions} dimensions`, Number(values.euclidean), exact, v.tolerance(0.01)),
    );
  }
  return checks;
}

async function oneOfFive(v: Validation): Promise<Check[]> {
  const found = [];
  for (let index = 0; index < v.count(600); index++) {
    const random = streamOf("one of five", index);
    const brain = times(5, () => normals(60, random));
    const models = [{ name: "m", ratings: matched(brain[0], 0.7, random) }];
    found.push((await fit([rdmOf("brain", ...brain)], models, { mdsDimensions: 5 })).models[0]);
  }
  return [
    within("One of five dimensions: RDM r", meanOf(found.map(({ r }) => r)), 0.2, v.tolerance(0.01)),
    within(
      "One of five dimensions: MDS adjusted R²",
      meanOf(found.map(({ mds }) => Number(mds?.adjustedR2))),
      0.48,
      v.tolerance(0.015),
    ),
  ];
}

async function identicalConditions(v: Validation): Promise<Check[]> {
  const columns = { condition: times(80, (row) => row % 20), run: times(80, (row) => Math.floor(row / 20)) };
  const means = { crossnobis: 0, squared: 0 };
  for (let index = 0; index < v.count(300); index++) {
    const random = streamOf("identical", index);
    const study = createStudy({ maps: times(80, () => normals(50, random)), columns });
    for (const distance of ["crossnobis", "squared"] as const) {
      means[distance] += meanOf((await rsa(study, { distance })).maps?.layers.rdm ?? []) / v.count(300);
    }
  }
  return [
    within("Crossnobis", means.crossnobis, 0, v.tolerance(0.005)),
    within("Squared Euclidean", means.squared, 0.5, v.tolerance(0.005)),
  ];
}

export default {
  description: "RDM correlations follow the closed form where it should hold, and depart from it where it should not.",
  async *run(v) {
    const inverted = [
      [1, 0.7295],
      [2, 0.7193],
      [10, 0.7053],
    ].map(([dimensions, rho]) =>
      within(`r = .49121 inverted, ${dimensions} dimensions`, dimensionCorrelation(0.49121, dimensions), rho, 1e-3),
    );
    yield { title: "The closed form", checks: [...independentPairs(v), ...inverted] };
    yield { title: "Dimensions that correlate at .7", checks: [...(await experiments(v)), ...(await oneOfFive(v))] };
    yield { title: "Identical conditions in 4 runs of unit noise", checks: await identicalConditions(v) };
  },
} satisfies Suite;
