export { extractScans as run } from "./extract.js";
export { present } from "./present.js";
export { fields } from "./result.js";
