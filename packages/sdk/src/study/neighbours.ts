import { InputError } from "../errors.js";
import type { Grid, Layout, Mesh } from "../formats/layout.js";
import { sharedArray } from "../memory.js";
import { voxelSizesMm } from "./grid.js";
import { joinedVertices, vertexAreas } from "./mesh.js";
import { type Part, partsOf } from "./parts.js";
import type { Neighbours, Space } from "./study.js";

export type Connectivity = 6 | 18 | 26;

/** Writes the neighbours of the `index`-th of its features into `links` from `at`, and returns where they end. */
type Linker = { most: number; link(index: number, links: Int32Array, at: number): number };

/** Some of a part's features, in order, which are linked among themselves. */
type Members = Pick<Part, "siteOf"> & { count: number; featureAt(index: number): number };

function voxelLinker({ count, featureAt, siteOf }: Members, grid: Grid, connectivity: Connectivity): Linker {
  const [nx, ny, nz] = grid.shape;
  // A border of empty voxels spares every test for the grid's edge.
  const [row, slice] = [nx + 2, (nx + 2) * (ny + 2)];
  const centres = new Int32Array(count);
  const featureAfter = new Int32Array(slice * (nz + 2));
  for (let index = 0; index < count; index++) {
    const site = siteOf(featureAt(index));
    const line = (site / nx) | 0;
    centres[index] = site + 2 * line + 2 * row * ((line / ny) | 0) + slice + row + 1;
    featureAfter[centres[index]] = featureAt(index) + 1;
  }

  const axesCrossed = { 6: 1, 18: 2, 26: 3 }[connectivity];
  const steps: number[] = [];
  for (let cell = 0; cell < 27; cell++) {
    const [i, j, k] = [(cell % 3) - 1, (Math.floor(cell / 3) % 3) - 1, Math.floor(cell / 9) - 1];
    if (cell !== 13 && i * i + j * j + k * k <= axesCrossed) steps.push(i + j * row + k * slice);
  }
  return {
    most: count * connectivity,
    link(index, links, from) {
      let at = from;
      for (let step = 0; step < steps.length; step++) {
        const after = featureAfter[centres[index] + steps[step]];
        if (after) links[at++] = after - 1;
      }
      return at;
    },
  };
}

function vertexLinker({ count, featureAt, siteOf }: Members, mesh: Mesh): Linker {
  const { start, joined } = joinedVertices(mesh);
  const featureOn = new Int32Array(start.length).fill(-1);
  for (let index = 0; index < count; index++) featureOn[siteOf(featureAt(index))] = featureAt(index);
  const lastLinkedTo = new Int32Array(start.length).fill(-1);
  return {
    most: joined.length,
    link(index, links, from) {
      const feature = featureAt(index);
      const vertex = siteOf(feature);
      let at = from;
      lastLinkedTo[vertex] = feature;
      for (let i = start[vertex]; i < start[vertex + 1]; i++) {
        const other = joined[i];
        if (featureOn[other] >= 0 && lastLinkedTo[other] !== feature) links[at++] = featureOn[other];
        lastLinkedTo[other] = feature;
      }
      return at;
    },
  };
}

function membersOf({ first, end, siteOf }: Part, among?: readonly number[]): Members {
  const kept = among?.filter((feature) => feature >= first && feature < end);
  return { siteOf, count: kept?.length ?? end - first, featureAt: (index) => (kept ? kept[index] : first + index) };
}

function linkerOf(part: Part, members: Members, connectivity: Connectivity): Linker {
  if (part.grid) return voxelLinker(members, part.grid, connectivity);
  if (part.mesh) return vertexLinker(members, part.mesh);
  throw new InputError("no-neighbours", {
    culprit: "--mesh",
    problem: `The maps do not say which vertices of the ${part.structure} surface touch, and this method needs to know.`,
    fix: "Give each hemisphere's surface with --mesh L,R, or correct by maxt or fdr.",
  });
}

/** Vertex areas. Beside them a voxel counts as the area of one face, so that both kinds of cluster share a scale. */
function weightsOf(parts: Part[], features: number): Float32Array {
  const weights = sharedArray(Float32Array, features);
  for (const { first, end, grid, mesh, siteOf } of parts) {
    if (grid) weights.fill(voxelSizesMm(grid).reduce((a, b) => a * b) ** (2 / 3), first, end);
    if (!mesh) continue;
    const areas = vertexAreas(mesh);
    for (let feature = first; feature < end; feature++) weights[feature] = areas[siteOf(feature)];
  }
  return weights;
}

function edgeNeighbours({ nodes, from, to }: Layout & { kind: "edges" }, elements: Int32Array): Neighbours {
  const start = sharedArray(Int32Array, elements.length + 1);
  const links = sharedArray(Int32Array, 2 * elements.length);
  elements.forEach((edge, feature) => {
    links[2 * feature] = from[edge];
    links[2 * feature + 1] = to[edge];
    start[feature + 1] = 2 * feature + 2;
  });
  return { start, links, nodes: nodes.length };
}

const noNeighbours = (named: boolean) =>
  new InputError("no-neighbours", {
    culprit: named ? "--correct" : "--edge-order",
    problem: `${named ? "Named columns" : "The values in a bare array"} have no neighbours, so they cannot form clusters.`,
    fix: named
      ? "Correct by maxt or fdr, and select by p or top."
      : "If they are the edges of a connectome, give --edge-order lower or upper. Otherwise correct by maxt or fdr.",
  });

/** Which features touch. Features of different structures never do. Those not `among` some, in order, may go without. */
export function neighboursOf(space: Space, connectivity: Connectivity = 6, among?: readonly number[]): Neighbours {
  const { layout, elements } = space;
  if (layout.kind === "list") throw noNeighbours(Boolean(layout.names));
  if (layout.kind === "edges") return edgeNeighbours(layout, elements);

  const parts = partsOf(space).filter((part) => part.end > part.first);
  const members = parts.map((part) => membersOf(part, among));
  const linkers = parts.map((part, index) => linkerOf(part, members[index], connectivity));
  const start = sharedArray(Int32Array, elements.length + 1);
  const links = sharedArray(
    Int32Array,
    linkers.reduce((sum, linker) => sum + linker.most, 0),
  );
  let [linked, at] = [0, 0];
  for (const [part, { count, featureAt }] of members.entries()) {
    const { link } = linkers[part];
    for (let index = 0; index < count; index++) {
      const feature = featureAt(index);
      if (feature > linked) start.fill(at, linked, feature + 1);
      at = link(index, links, at);
      linked = feature + 1;
      start[linked] = at;
    }
  }
  start.fill(at, linked);
  const neighbours = { start, links: links.subarray(0, start[elements.length]) };
  return parts.some((part) => part.mesh) ? { ...neighbours, weights: weightsOf(parts, elements.length) } : neighbours;
}
