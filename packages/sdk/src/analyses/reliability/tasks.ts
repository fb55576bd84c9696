export * from "./model/chains.js";
export { scoreTask } from "./patterns/scores.js";
