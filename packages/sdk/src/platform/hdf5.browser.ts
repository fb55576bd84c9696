export type Hdf5 = typeof import("h5wasm");

/** The web build serves Node too: its file system is in memory, so a link inside a file cannot reach the disk. */
export const loadHdf5: (() => Promise<Hdf5>) | undefined = () => import("h5wasm");

/** A page has no way to interrupt WebAssembly, short of ending the worker that runs it. */
export const withTimeLimit = <T>(_seconds: number, work: () => T): { result: T } | undefined => ({ result: work() });
