import { analyses, InputError, version } from "@truer/sdk";
import { Command, CommanderError } from "commander";
import { canInteract } from "../output.js";
import { addAnalysis } from "./analysis.js";
import { addStoredCommands } from "./stored.js";

const ABOUT = "Where a brain-behaviour effect is, how big it really is, and how many people a replication needs.";
const EXAMPLES = `
Examples:
  truer                   open the dashboard
  truer demo              analyse a simulated study whose true effect is known
  truer correlate --help  show a command's options`;

function usageError({ code, message }: CommanderError, args: string[]): InputError {
  const [problem, suggestion] = message.replace(/^error: /, "").split(/\n\((?=Did you mean)/);
  const command = code === "commander.unknownCommand" || args[0].startsWith("-") ? "truer" : `truer ${args[0]}`;
  const hint = code === "commander.excessArguments" ? "Separate the items of a list with commas and no spaces. " : "";
  return new InputError("usage", {
    culprit: /'(.*)'/.exec(problem)?.[1] ?? command,
    problem: `${problem[0].toUpperCase()}${problem.slice(1).replace(/\.$/, "")}.`,
    fix: suggestion?.slice(0, -1) ?? `${hint}See ${command} --help.`,
  });
}

export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("truer")
    .description(ABOUT)
    .usage("[command] [options]")
    .version(version, "-V, --version", "Show the version")
    .helpOption("-h, --help", "Show this help")
    .helpCommand("help [command]", "Show a command's options")
    .enablePositionalOptions()
    .configureOutput({ outputError() {} })
    .configureHelp({ subcommandTerm: (command) => command.name(), minWidthToWrap: 30 })
    .addHelpText("after", EXAMPLES)
    .exitOverride();
  const named = analyses.filter(({ name }) => name === args[0]);
  for (const analysis of named.length ? named : analyses) addAnalysis(program, analysis);
  addStoredCommands(program);

  if (!args.length)
    return canInteract() ? (await import("../dashboard/index.js")).openDashboard() : program.outputHelp();
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, args);
  }
}
