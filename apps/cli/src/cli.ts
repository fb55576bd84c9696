#!/usr/bin/env node
import { runProgram } from "./commands/program.js";
import { explain } from "./output.js";

// A reader such as `head` may leave early. That must not stop the files from being written.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

// Only the exit code is set: process.exit would cut output that a pipe has not yet taken.
runProgram(process.argv.slice(2)).catch((error) => {
  process.exitCode = explain(error);
});
