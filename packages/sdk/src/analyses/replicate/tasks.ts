export { resampleTask } from "./resample.js";
export { nullSpreadTask, worldsTask } from "./worlds.js";
