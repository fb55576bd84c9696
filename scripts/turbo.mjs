// Runs Turborepo tasks, installing first if needed, with telemetry off.
import { turbo } from "./workspace.mjs";

turbo(process.argv.slice(2));
