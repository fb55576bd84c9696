import type { instantiate } from "@truer/core-wasm";

/** @internal */
type Exports = Awaited<ReturnType<typeof instantiate>>;
type ArrayType<T> = { BYTES_PER_ELEMENT: number; new (buffer: ArrayBuffer, offset: number, length: number): T };
type Settable = { set(values: ArrayLike<number>): void };

/** One instance of the WebAssembly kernel. Its memory belongs to the task that is running. */
export interface Kernel {
  /** A window on kernel memory. It is void once more memory is reserved, so make it afresh at each use. */
  view<T>(type: ArrayType<T>, pointer: number, length: number): T;
  /** Copies values into new kernel memory and returns their address. */
  put(type: ArrayType<Settable>, values: ArrayLike<number>): number;
}

/** @internal The kernel's workspace is not published, so the published declarations leave its exports out. */
export interface Kernel extends Exports {}

export async function createKernel(module: WebAssembly.Module): Promise<Kernel> {
  const exports = (await WebAssembly.instantiate(module)).exports as Exports;
  // Addresses above 2 GiB come back negative.
  const view: Kernel["view"] = (type, pointer, length) => new type(exports.memory.buffer, pointer >>> 0, length);
  const put: Kernel["put"] = (type, values) => {
    const pointer = exports.reserveUntouched(values.length * type.BYTES_PER_ELEMENT);
    view(type, pointer, values.length).set(values);
    return pointer;
  };
  return { ...exports, view, put };
}
