// Classical scaling recovers coordinates from distances, so that dimensions can be correlated directly.
import { startsOf } from "../../../collections.js";
import type { RunContext } from "../../../context.js";
import { eachApart } from "../../../engine/keeping.js";
import { withKernel } from "../../../engine/local.js";
import { badOption } from "../../../registry/options.js";
import { dot, meanOf } from "../../../stats/linear.js";
import { mantelDraws, orderAt, pOfDraws } from "../compare/mantel.js";
import type { Model } from "../models.js";
import { conditionsOf, type Pairs, pairsFrom, squareOf } from "../rdm.js";
import type { ModelFit, RsaFields, RsaSettings } from "../result.js";
import { explainedInterval } from "./explained.js";
import { isSquared } from "./implied.js";

interface Axis {
  value: number;
  /** Of unit length. */
  vector: Float64Array;
}

const SHARE_KEPT = 0.8;
/** An eigenvalue this far below the largest is the rounding of 32-bit distances. */
const NEGLIGIBLE = 1e-6;

/** Largest first, each pointing towards its own largest entry. */
export const eigenOf = (matrix: Float64Array): Promise<Axis[]> =>
  withKernel((kernel) => {
    const side = Math.sqrt(matrix.length);
    const scale = matrix.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
    const [values, vectors] = [kernel.reserve(8 * side), kernel.reserve(8 * matrix.length)];
    kernel.symmetricEigen(
      kernel.put(
        Float64Array,
        matrix.map((value) => value / scale),
      ),
      side,
      values,
      vectors,
    );
    return Array.from(kernel.view(Float64Array, values, side), (value, at) => {
      const vector = kernel.view(Float64Array, vectors + 8 * side * at, side);
      const sign = Math.sign(vector.reduce((most, entry) => (Math.abs(entry) > Math.abs(most) ? entry : most)));
      return { value: value * scale, vector: vector.map((entry) => entry * sign) };
    }).sort((a, b) => b.value - a.value);
  });

async function axesOf(pairs: Pairs, areSquared: boolean): Promise<Axis[]> {
  const side = conditionsOf(pairs.length);
  const squares = new Float64Array(squareOf(pairs)).map((value) => (areSquared ? value : value * value));
  const means = Array.from({ length: side }, (_, row) => meanOf(squares.subarray(row * side, (row + 1) * side)));
  const grand = meanOf(means);
  const axes = await eigenOf(
    squares.map((value, at) => (means[Math.floor(at / side)] + means[at % side] - grand - value) / 2),
  );
  const largest = Math.max(axes[0].value, -axes[side - 1].value);
  return axes.filter(({ value }) => value > NEGLIGIBLE * largest);
}

const sharesOf = (axes: Axis[]): number[] => {
  const total = axes.reduce((sum, { value }) => sum + value, 0);
  return axes.map(({ value }) => value / total);
};

function usualCount(axes: Axis[], conditions: number): number {
  const shares = sharesOf(axes);
  let count = 0;
  for (let held = 0; held < SHARE_KEPT - 1e-9 && count < shares.length; count++) held += shares[count];
  // Axes of equal size, as a category model has, come in an arbitrary rotation: keep them all.
  while (count < shares.length && shares[count] > (1 - 1e-5) * shares[count - 1]) count++;
  return Math.min(count, Math.max(1, Math.floor(conditions / 4)));
}

/** The projection onto some axes: its pairs, and its diagonal. */
function projectionOf(axes: Axis[]) {
  const points = Array.from(axes[0].vector, (_, at) => Float64Array.from(axes, ({ vector }) => vector[at]));
  const pairs = pairsFrom(points.length, (row, column) => dot(points[row], points[column]));
  return { pairs, diagonal: points.map((point) => dot(point, point)) };
}

/** Values of projections that are tested together. */
const MOST_PROJECTED = 2 ** 24;

/** The sum of the squared canonical correlations is the product of the two projections, so it is a Mantel statistic. */
async function psOfOverlap(brains: Axis[][], model: Axis[], { permutations, seed }: RsaSettings, context: RunContext) {
  const moving = projectionOf(model);
  const together = Math.ceil(MOST_PROJECTED / moving.pairs.length);
  const firsts = startsOf(brains.length, together);
  const ps = await eachApart(firsts, context, async (first, context) => {
    const fixed = brains.slice(first, first + together).map(projectionOf);
    const input = { method: "cosine" as const, seed, probe: moving.pairs, targets: fixed.map(({ pairs }) => [pairs]) };
    const overlaps = await mantelDraws(input, permutations, context);
    const diagonal = new Float64Array(moving.diagonal.length);
    for (let draw = 0; draw <= permutations; draw++) {
      const order = orderAt(diagonal.length, seed, draw);
      for (let place = 0; place < order.length; place++) diagonal[place] = moving.diagonal[order[place]];
      for (const [at, own] of overlaps.entries())
        own[draw] = (2 * own[draw] + dot(diagonal, fixed[at].diagonal)) / model.length;
    }
    return overlaps.map(pOfDraws);
  });
  return ps.flat();
}

async function effectsOf(brains: Axis[][], model: Model, settings: RsaSettings, context: RunContext) {
  const conditions = conditionsOf(model.pairs.length);
  const all = await axesOf(model.pairs, isSquared(model.distance));
  const axes = all.slice(0, usualCount(all, conditions));
  if (!axes.length) return [];
  const ps = settings.permutations ? await psOfOverlap(brains, axes, settings, context) : [];
  const effects: ModelFit["mds"][] = [];
  for (const [at, brain] of brains.entries()) {
    const loadings = axes.map(({ vector }) => brain.map((axis) => dot(vector, axis.vector)));
    const squares = await eigenOf(Float64Array.from(loadings.flatMap((a) => loadings.map((b) => dot(a, b)))));
    const explained = meanOf(squares.map(({ value }) => value));
    effects.push({
      dimensions: axes.length,
      adjustedR2: Math.min(1, 1 - ((1 - explained) * (conditions - 1)) / (conditions - brain.length - 1)),
      ci: model.kind === "rating" ? explainedInterval(explained, conditions, brain.length) : undefined,
      canonical: squares.slice(0, brain.length).map(({ value }) => Math.sqrt(Math.max(0, Math.min(1, value)))),
      p: ps[at] ?? null,
    });
  }
  return effects;
}

async function mapOf(pairs: Pairs, { distance, mdsDimensions }: RsaSettings, groups?: string[]) {
  // A negative distance was never a root.
  const areSquared = isSquared(distance) || pairs.some((value) => value < 0);
  const axes = await axesOf(pairs, areSquared);
  if (!axes.length) return undefined;
  const kept = axes.slice(0, mdsDimensions ?? usualCount(axes, conditionsOf(pairs.length)));
  const [x, y] = [0, 1].map((at) =>
    Array.from(axes[0].vector, (_, i) => (axes[at] ? axes[at].vector[i] * Math.sqrt(axes[at].value) : 0)),
  );
  const shares = sharesOf(axes).slice(0, Math.max(2, kept.length));
  const mds: RsaFields["mds"] = { dimensions: kept.length, shares, squared: !areSquared, x, y, groups };
  return { mds, kept };
}

/** The map of each RDM, and how much of each model's own dimensions its dimensions hold. */
export async function scale(rdms: Pairs[], models: readonly Model[], settings: RsaSettings, context: RunContext) {
  const conditions = conditionsOf(rdms[0].length);
  const { mdsDimensions } = settings;
  if (mdsDimensions && mdsDimensions > conditions - 3) {
    throw badOption("mdsDimensions", mdsDimensions, `at most ${conditions - 3} for ${conditions} conditions`);
  }
  const groups = models.find(({ categories }) => categories)?.categories;
  const maps = [];
  for (const [done, pairs] of rdms.entries()) {
    if (rdms.length > 1) context.onProgress?.({ stage: "Scaling regions", done, total: rdms.length });
    context.signal?.throwIfAborted();
    maps.push(await mapOf(pairs, settings, groups));
  }
  const brains = maps.flatMap((map) => (map ? [map.kept] : []));
  const byModel = await eachApart(models, context, (model, own) => effectsOf(brains, model, settings, own));
  return maps.map((map) => ({
    mds: map?.mds,
    effects: map ? byModel.map((own) => own[brains.indexOf(map.kept)]) : [],
  }));
}
