export type { Source } from "../formats/source.js";
