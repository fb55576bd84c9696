import { apply, createStudy, decode } from "@truer/sdk";
import { world } from "../../../packages/sdk/src/analyses/decode/testing/worlds.js";
import { normals } from "../../../packages/sdk/src/analyses/simulate/populations.js";
import { withKernel } from "../../../packages/sdk/src/engine/local.js";
import { type Random, randomAt } from "../../../packages/sdk/src/resampling/random.js";
import { centred, dot, joined, lengthOf, meanOf } from "../../../packages/sdk/src/stats/linear.js";
import { frozenDecoder } from "../decoding/frozen.js";
import { ALPHAS, wholeBrain } from "../decoding/whole-brain.js";
import { atLeast, atMost, type Check, type Suite, type Validation, within } from "../suite.js";

async function wholeBrainChecks(v: Validation): Promise<Check[]> {
  const checks: Check[] = [];
  const found = [];
  for (let seed = 0; seed < v.count(8); seed++) {
    const brain = await wholeBrain(seed);
    if (!seed) {
      const path = await brain.path();
      checks.push(
        atLeast("Training r at α = 1", path[3].training, 0.999),
        atLeast("The same, shuffled", path[3].shuffled, 0.999),
        within("Training r at α = 10,000", path[2].training, 0.997, 0.002),
        within("Training r at α = 100,000", path[1].training, 0.963, 0.01),
        ...[1, 0.99, 0.93, 0.9].map((r, at) =>
          within(`r of the weights with the map at α = ${ALPHAS[at]}`, path[at].likeness, r, 0.02),
        ),
      );
    }
    const smooth = await brain.testR();
    brain.addFactors();
    found.push({ smooth, shared: await brain.testR() });
  }
  const expected = { smooth: { map: 0.42, svr: 0.42 }, shared: { map: 0.14, svr: 0.29 } };
  for (const noise of ["smooth", "shared"] as const) {
    for (const model of ["map", "svr"] as const) {
      const mean = meanOf(found.map((each) => each[noise][model]));
      checks.push(within(`Test r, ${noise} noise, ${model}`, mean, expected[noise][model], v.tolerance(0.05)));
    }
  }
  return checks;
}

/** The mean r of each measure when the univariate map of 200 samples is applied to 200 more. */
async function expression(name: string, studies: number, mapsOf: (random: Random) => (y: number) => Float64Array) {
  const sums = { dot: 0, cosine: 0, pearson: 0, global: 0, givenGlobal: 0 };
  for (let seed = 0; seed < studies; seed++) {
    const random = randomAt(seed, name, 0);
    const mapOf = mapsOf(random);
    const [training, test] = [0, 1].map(() => {
      const y = [...normals(200, random)];
      return createStudy({ maps: y.map(mapOf), columns: { y } });
    });
    const model = await frozenDecoder(training, { target: "y", model: "map", scale: false });
    const { r = 0, expression } = (await apply(model, test, { permutations: 0 })).result;
    sums.dot += r / studies;
    for (const measure of ["cosine", "pearson", "global", "givenGlobal"] as const) {
      sums[measure] += (expression?.[measure]?.r ?? Number.NaN) / studies;
    }
  }
  return sums;
}

async function expressionChecks(v: Validation): Promise<Check[]> {
  const withGlobal = (spread: number) =>
    expression(`global ${spread}`, v.count(100), (random) => {
      const gains = normals(1000, random).map((value) => 0.5 * (1 + spread * value));
      return (y) => {
        const level = 0.5 * y + Math.sqrt(0.75) * random.normal();
        return gains.map((gain) => gain * level + random.normal());
      };
    });
  const amplitude = await expression("amplitude", v.count(100), (random) => {
    const pattern = normals(2, random);
    return (y) => pattern.map((value) => ((10 + y) * 3 * value) / lengthOf(pattern) + random.normal());
  });
  const [even, uneven] = [await withGlobal(0), await withGlobal(0.3)];
  const near = (name: string, value: number, expected: number, tolerance = 0.02) =>
    within(name, value, expected, v.tolerance(tolerance));
  return [
    near("A global signal and no pattern: dot product", even.dot, 0.5),
    near("The same: cosine", even.cosine, 0.49),
    near("The same: Pearson", even.pearson, 0),
    near("The same: the global signal alone", even.global, 0.5),
    near("Its strength varies over voxels: Pearson", uneven.pearson, 0.47),
    near("The same: partial r given the global signal", uneven.givenGlobal, 0.01),
    near("An amplitude code in 2 voxels: dot product", amplitude.dot, 0.95, 0.04),
    near("The same: cosine", amplitude.cosine, 0.12, 0.04),
  ];
}

/** The kernel's leave-one-out error against its own refits, on a Gram matrix in 64-bit floats. */
const leaveOneOutGap = () =>
  withKernel((kernel) => {
    const [count, penalty, random] = [24, 30, randomAt(0, "leave one out", 0)];
    const columns = Array.from({ length: 60 }, () => normals(count, random));
    const spectrumOf = (members: number[]) => {
      const centres = columns.map((column) => meanOf(members.map((i) => column[i])));
      const rows = Array.from({ length: count }, (_, i) => columns.map((column, j) => column[i] - centres[j]));
      const lineOf = (i: number) =>
        new Float64Array(count).map((_, at) => (at < members.length ? dot(rows[i], rows[members[at]]) : 0));
      const basis = kernel.put(
        Float64Array,
        members.map(() => members.length ** -0.5),
      );
      const gram = kernel.put(Float64Array, joined(members.map(lineOf)));
      const handle = kernel.createSpectrum(gram, members.length, count, basis, 1, members.length, 1);
      const read = (pointer: number) => kernel.view(Float64Array, pointer, count).slice();
      const vectors = members.map((_, j) => read(kernel.spectrumVectors(handle, false) + 8 * count * j));
      return { handle, lineOf, vectors, values: read(kernel.spectrumValues(handle)) };
    };
    const everyone = Array.from({ length: count }, (_, i) => i);
    const { handle, vectors } = spectrumOf(everyone);
    const coordinates = new Float32Array(normals(count, random));
    const y = everyone.map((i) =>
      dot(
        coordinates,
        vectors.map((vector) => vector[i]),
      ),
    );
    const [blocks, out] = [kernel.put(Int32Array, [...everyone, count]), kernel.reserve(8)];
    kernel.ridgeErrors(handle, penalty, blocks, count, kernel.put(Float32Array, coordinates), 1, 0, out);
    const [formula] = kernel.view(Float64Array, out, 1);
    const residuals = everyone.map((held) => {
      const members = everyone.filter((i) => i !== held);
      const { lineOf, vectors, values } = spectrumOf(members);
      const targets = new Float64Array(members.map((i) => y[i]));
      const terms = vectors.map((vector, j) =>
        values[j] > 0 ? (dot(centred(targets), vector) * dot(lineOf(held), vector)) / (values[j] + penalty) : 0,
      );
      return y[held] - terms.reduce((sum, term) => sum + term, meanOf(targets));
    });
    return Math.abs(formula / dot(residuals, residuals) - 1);
  });

async function smallChecks(v: Validation): Promise<Check[]> {
  const rs: number[] = [];
  for (let seed = 0; seed < v.count(400); seed++) {
    const options = { target: "score", permutations: 0, repeats: 1, curves: false, seed };
    const { heldOut } = (await decode(world({ seed, features: 500 }).study, options, { threads: 1 })).result;
    rs.push(heldOut.r ?? Number.NaN);
  }
  return [
    within("Pooled r on noise, 40 samples of 500 features", meanOf(rs), -0.02, v.tolerance(0.04)),
    atMost("Leave-one-out error by formula against refits, relative", await leaveOneOutGap(), 1e-9),
  ];
}

export default {
  description: "Known behaviour of linear decoders and of pattern expression, in simulated data.",
  async *run(v) {
    yield { title: "Ridge in small studies", checks: await smallChecks(v) };
    yield { title: "Pattern expression of the univariate map", checks: await expressionChecks(v) };
    yield { title: "400 samples of 50,653 voxels", checks: await wholeBrainChecks(v) };
  },
} satisfies Suite;
