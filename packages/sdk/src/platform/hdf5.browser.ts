export type Hdf5 = typeof import("h5wasm");

/** The web build serves Node too: its file system is in memory, so a link inside a file cannot reach the disk. */
export const loadHdf5: (() => Promise<Hdf5>) | undefined = () => import("h5wasm");
