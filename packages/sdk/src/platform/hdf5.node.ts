export { loadHdf5 } from "./hdf5.browser.js";
