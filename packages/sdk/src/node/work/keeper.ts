// The engine's keeper on disk: it offers the batches of earlier processes, and journals those of this one.

import { constants } from "node:os";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { addTo } from "../../collections.js";
import type { Keeper, KeptBatch, Shard, StageKeeper } from "../../engine/keeping.js";
import { InputError } from "../../errors.js";
import { MB } from "../../memory.js";
import type { Envelope } from "../../registry/result.js";
import type { Job, JobContext, Run } from "../job.js";
import { CHECKPOINTS, checkpointsIn, createCheckpoint, partOf, removeOldRuns, shardPath } from "./folder.js";
import { type Identity, identityOf, idOf } from "./identity.js";
import { Inputs, inputsReader, type NotedInputs } from "./inputs.js";
import { Journal, type Readable } from "./journal.js";
import { bodyOf, encodeRecord, RecordFile, type Stored, WORK_FORMAT } from "./records.js";

const EVERY_SECONDS = 60;
const WRITES_PER_INTERVAL = 20;

/** Past the first few megabytes, an output is kept only if it took this long to make. */
const LIMITS = { anyOutput: 16 * MB, perSecond: 4 * MB, total: 1024 * MB };

/** A file of batches that another process wrote. */
interface Earlier {
  file: RecordFile;
  inputs: NotedInputs;
  stages: Map<string, (Stored & KeptBatch)[]>;
}

export class DiskKeeper implements Keeper {
  readonly identity: Identity;
  readonly id: string;
  readonly everySeconds: number;
  readonly inputs: Inputs;
  readonly journal: Journal;
  /** Every batch that this process has computed and kept, or read back. */
  readonly product: Readable[] = [];
  readonly tallies = new Map<string, NonNullable<Envelope["timing"]["stages"]>[number]>();
  readonly #earlier: Earlier[] = [];
  readonly #opened: RecordFile[] = [];
  readonly #readInputs = inputsReader();
  readonly #told = new Set<string>();
  readonly #started = performance.now();
  #bytes = 0;

  constructor(
    private readonly job: Job,
    read: Run["read"],
    private readonly context: JobContext & { out: string },
    readonly shard?: Shard,
  ) {
    this.identity = identityOf(job);
    this.id = idOf(this.identity);
    this.everySeconds = context.checkpointEvery ?? EVERY_SECONDS;
    this.inputs = new Inputs(read);
    const create = () => {
      removeOldRuns(context.out, this.id);
      return this.createFile(0o600);
    };
    this.journal = new Journal(create, this.inputs, (1000 * this.everySeconds) / WRITES_PER_INTERVAL);

    for (const path of job.shards ?? []) this.#offer(new RecordFile(path));
    const checkpoints = checkpointsIn(context.out);
    const own = checkpoints.filter(({ id, part }) => id === this.id && part === partOf(shard));
    for (const { path } of own) this.#offerIfReadable(path);
    if (shard) this.#offerIfReadable(shardPath(context.out, shard));
    if (checkpoints.some(({ id }) => id !== this.id)) {
      const folder = join(context.out, CHECKPOINTS);
      this.#tell(`${folder} holds checkpoints from other inputs, settings or versions. They are not used.`);
    }
  }

  #tell(text: string): void {
    if (!this.#told.has(text)) this.context.onNotice?.(text);
    this.#told.add(text);
  }

  createFile(mode: number): RecordFile {
    const file = createCheckpoint(this.context.out, this.id, partOf(this.shard), mode);
    this.#opened.push(file);
    file.append(encodeRecord({ kind: "run", formatVersion: WORK_FORMAT, ...this.identity, shard: this.shard }));
    return file;
  }

  /** It may have just been removed, or belong to another user. */
  #offerIfReadable(path: string): void {
    try {
      this.#offer(new RecordFile(path));
    } catch (error) {
      if (!reasonOf(error)) throw error;
    }
  }

  #offer(file: RecordFile): void {
    this.#opened.push(file);
    if (file.isDamaged) this.#tell(`${file.path} is torn or damaged. What cannot be read from it is computed again.`);
    const run = file.records[0]?.heading;
    if (run?.kind !== "run" || idOf(run) !== this.id) return;
    const stages: Earlier["stages"] = new Map();
    for (const stored of file.records) {
      const { heading } = stored;
      if (heading.kind !== "batch") continue;
      const load = () => {
        const record = stored.read();
        if (record) this.product.push(stored);
        return record && { output: bodyOf(record) };
      };
      addTo(stages, heading.stage, { ...stored, first: heading.first, count: heading.count, load });
    }
    this.#earlier.push({ file, inputs: this.#readInputs(file), stages });
  }

  async #keptFor(key: string): Promise<KeptBatch[]> {
    const changes = new Map<NotedInputs, string | undefined>();
    const kept: KeptBatch[][] = [];
    for (const { file, inputs, stages } of this.#earlier) {
      const isShard = this.job.shards?.includes(file.path);
      const batches = stages.get(key);
      // A stage whose input has changed may have another key, so the first stage looks at every file.
      if (!batches && this.tallies.size) continue;
      if (!changes.has(inputs)) {
        changes.set(
          inputs,
          (await this.inputs.changedSince(inputs)) ?? (isShard ? undefined : this.inputs.goneSince(inputs)),
        );
      }
      const changed = changes.get(inputs);
      if (changed && isShard) throw otherInputs(file.path, changed);
      if (changed) this.#tell(`Work saved in ${this.context.out} is not used, because ${changed} has changed since.`);
      else if (batches) kept.push(batches);
    }
    const usable = kept.flat();
    if (usable.length && !this.job.shards) this.#tell(`Resumed from the work saved in ${this.context.out}.`);
    return usable;
  }

  async stage(key: string, label: string, divided: boolean): Promise<StageKeeper> {
    await this.inputs.update();
    const kept = await this.#keptFor(key);
    const isProduct = divided && this.shard;
    let isWorthKeeping = true;
    return {
      kept,
      tally: (reused, computed) => {
        const sum = this.tallies.get(label) ?? { stage: label, reused: 0, computed: 0 };
        this.tallies.set(label, { stage: label, reused: sum.reused + reused, computed: sum.computed + computed });
      },
      keep: ({ first, count }, output, seconds) => {
        if (!isWorthKeeping) return;
        const record = encodeRecord({ kind: "batch", stage: key, first, count }, output);
        isWorthKeeping = Boolean(isProduct) || this.#hasRoom(record.length, seconds);
        if (!isWorthKeeping) return;
        this.#bytes += record.length;
        this.product.push(this.journal.add(record));
        if (this.journal.failure) throw this.cannotWrite(this.journal.failure);
        if (this.journal.hasWritten && performance.now() - this.#started > 30_000) {
          this.#tell(
            `Finished work is being saved in ${this.context.out}. If this run stops, the same command resumes.`,
          );
        }
      },
    };
  }

  #hasRoom(bytes: number, seconds: number): boolean {
    const total = this.#earlier.reduce((sum, { file }) => sum + file.size, this.#bytes + bytes);
    if (total > LIMITS.anyOutput && bytes > LIMITS.perSecond * seconds) return false;
    if (total > LIMITS.total)
      this.#tell("The checkpoints have reached their limit of 1 GB, so later work is not saved.");
    return total <= LIMITS.total;
  }

  cannotWrite(error: unknown): unknown {
    const reason = reasonOf(error);
    if (!reason) return error;
    const { out } = this.context;
    return new InputError("bad-out", {
      culprit: out,
      problem: `The run has stopped, because its finished work cannot be written to ${out}: ${reason}.`,
      fix: "What was written before is kept. Put that right, and the same command resumes.",
    });
  }

  get hasWork(): boolean {
    return this.journal.hasWritten || [...this.tallies.values()].some(({ reused }) => reused);
  }

  async close(): Promise<void> {
    // Saving the result can still fail, and a long run should then lose nothing.
    if (this.hasWork) this.journal.flush();
    await this.journal.stop();
    for (const file of this.#opened) file.close();
  }
}

/** Node has no words for a quota that is used up. */
function reasonOf(error: unknown): string | undefined {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return errno === -constants.errno.EDQUOT ? "the disk quota is used up" : getSystemErrorMap().get(errno)?.[1];
}

export const otherInputs = (path: string, changed: string): InputError =>
  new InputError("foreign-shard", {
    culprit: path,
    problem: `${path} was made from other inputs: ${changed} is not as it was then.`,
    fix: "Remove that shard and run it again, or restore the input.",
  });
