/** The HDF5 library compiles its WebAssembly at run time, which workerd forbids. */
export const loadHdf5 = undefined;
export const withTimeLimit = () => undefined;
