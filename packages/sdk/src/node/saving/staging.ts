// The hidden folder in which a result is put together, so that nothing visible changes until it is complete.

import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import { checkArtefactName } from "../../stored/names.js";
import { sha256Of } from "../hash.js";
import { isRunning } from "../machine.js";
import { removeIfEmpty } from "./commit.js";
import { MANIFEST, type Manifest, manifestText } from "./manifest.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const prefix = () => `.truer-new-${hostname()}-`;

/** Clears away what processes on this machine were writing when they were killed. */
function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = name.startsWith(prefix()) && /^(\d+)-\w{6}$/.exec(name.slice(prefix().length))?.[1];
    if (pid && !isRunning(Number(pid))) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

export class Staging {
  readonly path: string;
  readonly manifest: Manifest = new Map();
  readonly #folder: string;
  readonly #firstMade?: string;
  readonly #made = new Set<string>();
  #isClosed = false;

  constructor(folder: string) {
    this.#folder = resolve(folder);
    this.#firstMade = mkdirSync(this.#folder, { recursive: true });
    removeAbandoned(folder);
    // mkdtemp's folder is private to its owner, and this one may end up as a result's own.
    const reserved = mkdtempSync(join(folder, `${prefix()}${process.pid}-`));
    removeIfEmpty(reserved);
    mkdirSync(reserved);
    this.path = reserved;
    for (const signal of SIGNALS) process.prependListener(signal, this.#interrupt);
    process.on("exit", this.close);
  }

  async add(name: string, content: Uint8Array | string, flag: "wx" | "w" = "wx"): Promise<void> {
    checkArtefactName(name);
    this.#refuseIfClosed();
    const folder = dirname(join(this.path, name));
    if (!this.#made.has(folder)) mkdirSync(folder, { recursive: true });
    this.#made.add(folder);
    await writeFile(join(this.path, name), content, { flag, flush: true });
    this.manifest.set(name, await sha256Of(content));
  }

  /** A program may outlive the signal that cleared the folder. What is left must then never be committed. */
  #refuseIfClosed(): void {
    if (this.#isClosed) throw new Error("Saving was interrupted.");
  }

  seal(): Promise<void> {
    this.#refuseIfClosed();
    return writeFile(join(this.path, MANIFEST), manifestText(this.manifest), { flush: true });
  }

  /** Removes whatever was not committed, and the folders that were made for it if they stayed empty. */
  readonly close = (): void => {
    this.#isClosed = true;
    for (const signal of SIGNALS) process.off(signal, this.#interrupt);
    process.off("exit", this.close);
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
    const first = this.#firstMade;
    for (let made = this.#folder; first && made.startsWith(first); made = dirname(made)) removeIfEmpty(made);
  };

  /** Listening holds a signal back until a commit is over. It then takes the course that it would have taken. */
  readonly #interrupt = (signal: NodeJS.Signals): void => {
    this.close();
    if (!process.listenerCount(signal)) process.kill(process.pid, signal);
  };
}
