import type { Analysis } from "@truer/sdk";
import type { Arguments } from "@truer/sdk/node";
import { print, textWidth } from "../output.js";
import { Dashboard } from "./dashboard.js";
import { interview } from "./interview.js";
import { HomeScreen } from "./screens/home.js";
import { startSession } from "./session/client.js";
import { takeTerminal } from "./terminal.js";

const INTERRUPTED = 130;

/** Opens the dashboard, at a saved result if one is named. */
export async function openDashboard(saved?: string): Promise<void> {
  const { session, stop } = startSession();
  const dashboard = new Dashboard(session);
  try {
    const home = new HomeScreen(dashboard);
    dashboard.open(home);
    // A result that cannot be opened is an ordinary error, before the screen is taken.
    if (saved !== undefined) home.show(saved, await session.open({ path: saved }));
    if (await takeTerminal(dashboard)) process.exitCode = INTERRUPTED;
    const farewell = dashboard.farewell(textWidth());
    if (farewell.length) print(farewell);
  } finally {
    await stop();
  }
}

/** Asks an analysis's questions. Returns the arguments with the answers added, or nothing if the user left. */
export async function askQuestions(analysis: Analysis, given: Arguments): Promise<Arguments | undefined> {
  const { session, stop } = startSession();
  const dashboard = new Dashboard(session);
  let answered: Arguments | undefined;
  const done = (args: Arguments) => {
    answered = args;
    dashboard.quit();
  };
  interview(dashboard, analysis, given, { title: analysis.name, done, cancel: dashboard.quit });
  await takeTerminal(dashboard).finally(stop);
  if (!answered) process.exitCode = INTERRUPTED;
  return answered;
}
