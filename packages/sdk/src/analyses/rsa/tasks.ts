export { fitsTask } from "./compare/fits.js";
export { mantelTask } from "./compare/mantel.js";
export { simulatedTask } from "./dimension/simulated.js";
export { regionsTask } from "./patterns/regions.js";
export { scanTask } from "./searchlight/scan.js";
