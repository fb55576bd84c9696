import { type Analysis, flagOf, resolveOptions } from "@truer/sdk";
import { type Arguments, inputsOf, prepareJob } from "@truer/sdk/node";
import { type Command, Option } from "commander";
import { execute, type RunFlags } from "./execute.js";
import { groups, inputFlag, optionFlags, runFlags } from "./flags.js";

const seedSpec = { kind: "integer", min: 0, description: "Seed" } as const;

/** Main options come first in the help, and among them the inputs. */
function flagsOf(analysis: Analysis): Option[] {
  const inputs = inputsOf(analysis);
  const flags = [
    ...Object.entries(inputs).map(([name, spec]) => inputFlag(name, spec, analysis.options[name])),
    ...Object.entries(analysis.options).flatMap(([name, spec]) => (name in inputs ? [] : optionFlags(name, spec))),
    ...runFlags(),
  ];
  if (!analysis.options.seed) {
    flags.push(new Option("--seed <N>", "Has no effect: nothing here is random").helpGroup(groups.advanced));
  }
  return Object.values(groups).flatMap((group) =>
    flags.filter((flag) => (flag.helpGroupHeading ?? groups.main) === group),
  );
}

function argumentsOf(analysis: Analysis, command: Command): Arguments {
  const args: Arguments = {};
  const inputs = inputsOf(analysis);
  for (const name of [...Object.keys(inputs), ...Object.keys(analysis.options)]) {
    const flag = command.options.find(({ long }) => long === flagOf(name));
    args[name] = flag && command.getOptionValue(flag.attributeName());
  }
  const { positional } = analysis;
  if (positional && command.args.length) {
    args[positional] = positional in inputs ? [command.args, args[positional] ?? []].flat() : command.args[0];
  }
  return args;
}

export function addAnalysis(program: Command, analysis: Analysis): void {
  const { name, description, example, positional, inputs, options } = analysis;
  const command = program.command(name).description(description).addHelpText("after", `\nExample:\n  ${example}`);
  if (positional) {
    const spec = inputs[positional] ?? options[positional];
    command.argument(
      `[${positional}${positional in inputs ? "..." : ""}]`,
      `${spec.description}. Same as ${flagOf(positional)}`,
    );
  }
  for (const flag of flagsOf(analysis)) command.addOption(flag);
  command.action(async () => {
    const flags = command.opts<RunFlags & { seed?: string }>();
    if (!options.seed) resolveOptions({ seed: seedSpec }, { seed: flags.seed });
    const args = argumentsOf(analysis, command);
    await execute(flags, () => prepareJob(analysis, args));
  });
}
