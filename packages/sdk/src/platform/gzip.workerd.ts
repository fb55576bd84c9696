export { compression } from "./gzip.browser.js";
