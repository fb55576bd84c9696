import { createContext, Script } from "node:vm";

export { loadHdf5 } from "./hdf5.browser.js";

const context = createContext({});
const callWork = new Script("work()");

/** Runs `work`, or gives up and returns nothing after `seconds`. Only a script can be stopped inside WebAssembly. */
export function withTimeLimit<T>(seconds: number, work: () => T): { result: T } | undefined {
  context.work = work;
  try {
    return { result: callWork.runInContext(context, { timeout: Math.ceil(1000 * seconds) }) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
