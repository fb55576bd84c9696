export type * from "./presentation.js";
