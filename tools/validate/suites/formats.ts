import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { encodeNpy } from "../../../packages/sdk/src/formats/arrays/npy.js";
import { elementCount } from "../../../packages/sdk/src/formats/layout.js";
import { openMaps } from "../../../packages/sdk/src/formats/open-maps.js";
import { readArray } from "../../../packages/sdk/src/formats/read-array.js";
import { readMesh } from "../../../packages/sdk/src/formats/read-mesh.js";
import { fileSource } from "../../../packages/sdk/src/node/sources.js";
import type { Check, Suite } from "../suite.js";
import { type PeerFile, READ_BACK, WRITE_VARIANTS, type WrittenFile } from "./formats/peer-files.js";

interface Outcome {
  group: string;
  path: string;
  fault?: string | null;
}

function requireSame(what: string, found: ArrayLike<number>, expected: (number | null)[], tolerance = 1e-12): void {
  const same = (value: number | null, at: number) =>
    value === null ? Number.isNaN(found[at]) : Math.abs(found[at] - value) <= tolerance * (1 + Math.abs(value));
  if (found.length !== expected.length || !expected.every(same)) throw new Error(`wrong ${what}`);
}

/** Checks one of the peers' files, then writes results in its format. */
async function readAndWrite(peer: PeerFile, stem: string): Promise<WrittenFile[]> {
  const source = await fileSource(peer.path);
  if (peer.kind === "mesh") {
    const { coordinates, triangles } = await readMesh(source);
    requireSame("mesh", [...coordinates, ...triangles], peer.values);
    return [];
  }
  if (peer.kind === "array") {
    const { shape, values } = await readArray(source, { array: peer.array ?? undefined });
    requireSame("shape", shape, peer.shape ?? []);
    requireSame("values", values, peer.values);
    await writeFile(`${stem}.npy`, encodeNpy(shape, values));
    return [{ path: `${stem}.npy`, shape, values: [...values] }];
  }

  const { layout, maps, write } = await openMaps(source);
  const read: number[][] = [];
  for await (const map of maps()) read.push([...map]);
  requireSame("values", read.flat(), peer.values);
  if (layout.kind === "volume") {
    // nibabel works out an MGH affine in float32.
    requireSame("affine", layout.grid.affine.flat(), peer.affine?.flat() ?? [], 1e-5);
    if (layout.grid.oriented !== peer.oriented) throw new Error("wrong about whether it is oriented");
  }
  const written: WrittenFile[] = [];
  for (const type of [Float32Array, Int32Array]) {
    const values = new type(elementCount(layout)).map((_, at) => (at === 1 ? Number.NaN : at * 1.1 - 3));
    const artefacts = write(`${stem}-${type.name}`, values);
    for (const artefact of artefacts) await writeFile(artefact.name, await artefact.bytes());
    written.push({ path: artefacts[0].name, like: peer.path, values: [...values], oriented: peer.oriented });
  }
  return written;
}

function checksOf(outcomes: Outcome[]): Check[] {
  return [...new Set(outcomes.map(({ group }) => group))].map((name) => {
    const all = outcomes.filter(({ group }) => group === name);
    const faults = all.filter(({ fault }) => fault).map(({ path, fault }) => `${basename(path)}: ${fault}`);
    const measured = [`${all.length - faults.length} right`, ...faults.slice(0, 3)].join("; ");
    return { name, measured, expected: `all ${all.length}`, pass: faults.length === 0 };
  });
}

export default {
  description: "Files from nibabel, NumPy, SciPy and h5py read right, and nibabel and NumPy read back truer's own.",
  async *run(v) {
    const folder = await v.scratch();
    const reads: Outcome[] = [];
    const written: (WrittenFile & Outcome)[] = [];
    for (const [index, peer] of (await v.python<PeerFile[]>(WRITE_VARIANTS, folder)).entries()) {
      try {
        const files = await readAndWrite(peer, join(folder, `result${index}`));
        written.push(...files.map((file) => ({ ...file, group: peer.kind === "array" ? "NumPy" : peer.group })));
        reads.push(peer);
      } catch (error) {
        reads.push({ ...peer, fault: `${peer.array ?? ""} ${error}` });
      }
    }
    yield { title: "Reading the peers' files", checks: checksOf(reads) };

    const list = join(folder, "written.json");
    await writeFile(list, JSON.stringify(written));
    const faults = await v.python<(string | null)[]>(READ_BACK, list);
    const checks = checksOf(written.map((file, index) => ({ ...file, fault: faults[index] })));
    yield { title: "The peers reading truer's files, by the format that came in", checks };
  },
} satisfies Suite;
