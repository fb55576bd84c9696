// A set of elements as runs: start, end, start, end... ascending, with each end one past its run.
// A brain of 235,000 voxels has about 5,000 runs, so sets are combined without visiting their voxels.

export type Runs = Int32Array;

export const NO_RUNS: Runs = new Int32Array(0);

export const wholeRange = (count: number): Runs => Int32Array.of(0, count);

export function sizeOf(runs: Runs): number {
  let size = 0;
  for (let i = 0; i < runs.length; i += 2) size += runs[i + 1] - runs[i];
  return size;
}

export function areEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  if (a !== b) for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Bit (inA + 2 * inB) of `rule` says whether such an element is kept. */
function combine(a: Runs, b: Runs, rule: number): Runs {
  const out = new Int32Array(a.length + b.length);
  let [i, j, length] = [0, 0, 0];
  while (i < a.length || j < b.length) {
    const edge = j === b.length || (i < a.length && a[i] < b[j]) ? a[i] : b[j];
    if (i < a.length && a[i] === edge) i++;
    if (j < b.length && b[j] === edge) j++;
    if (((rule >> ((i & 1) + 2 * (j & 1))) & 1) !== (length & 1)) out[length++] = edge;
  }
  return out.slice(0, length);
}

export const intersect = (a: Runs, b: Runs): Runs => (!a.length || areEqual(a, b) ? a : combine(a, b, 0b1000));
export const unite = (a: Runs, b: Runs): Runs => (b.length ? combine(a, b, 0b1110) : a);
export const subtract = (a: Runs, b: Runs): Runs => (b.length ? combine(a, b, 0b0010) : a);

export function elementsOf(runs: Runs): Int32Array {
  const elements = new Int32Array(sizeOf(runs));
  for (let run = 0, at = 0; run < runs.length; run += 2) {
    for (let element = runs[run]; element < runs[run + 1]; element++) elements[at++] = element;
  }
  return elements;
}

/** The elements of `runs` that pass, each offered with its position in the set. */
export function filterRuns(runs: Runs, passes: (position: number, element: number) => boolean): Runs {
  const edges: number[] = [];
  for (let run = 0, position = 0; run < runs.length; run += 2) {
    let inside = false;
    for (let element = runs[run], end = runs[run + 1]; element < end; element++) {
      if (passes(position++, element) === inside) continue;
      edges.push(element);
      inside = !inside;
    }
    if (inside) edges.push(runs[run + 1]);
  }
  return Int32Array.from(edges);
}

export function runsOf(ascending: ArrayLike<number>): Runs {
  const edges: number[] = [];
  for (let i = 0; i < ascending.length; i++) {
    if (i && edges[edges.length - 1] === ascending[i]) edges[edges.length - 1]++;
    else edges.push(ascending[i], ascending[i] + 1);
  }
  return Int32Array.from(edges);
}

/** The elements that are in at least `least` of the sets. */
export function heldByAtLeast(sets: readonly Runs[], least: number): Runs {
  const steps = new Int32Array(sets.reduce((most, runs) => Math.max(most, runs.at(-1) ?? 0), 0) + 1);
  for (const runs of sets) {
    for (let i = 0; i < runs.length; i += 2) {
      steps[runs[i]]++;
      steps[runs[i + 1]]--;
    }
  }
  const edges: number[] = [];
  for (let element = 0, held = 0; element < steps.length; element++) {
    if (steps[element] === 0) continue;
    held += steps[element];
    if (held >= least !== (edges.length % 2 === 1)) edges.push(element);
  }
  return Int32Array.from(edges);
}
