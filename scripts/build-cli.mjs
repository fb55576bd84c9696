import { buildCli } from "./workspace.mjs";

buildCli();
