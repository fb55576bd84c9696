export { gramTask } from "./gram.js";
export { searchlightTask } from "./searchlight.js";
export { splitTask } from "./split.js";
