// Everything that the dashboard asks of the SDK. Arguments and answers are plain data, so it can run in a worker.
import type { InputSpec, Presentation, RunContext, TableBlock, Warning } from "@truer/sdk";
import { countOf, type RollCall } from "@truer/sdk/frontend";
import {
  type Arguments,
  analysisNamed,
  describeColumns,
  findSources,
  inputsOf,
  openResult,
  prepareJob,
  type Run,
  runJob,
  savedArguments,
  saveRun,
} from "@truer/sdk/node";
import { type Background, readBackground } from "@truer/sdk/report";

export interface Shown {
  analysis: string;
  presentation: Presentation;
  warnings: Warning[];
  background?: Background;
}

export interface Opened extends Shown {
  /** Absent when the result has no usable spec beside it. */
  args?: Arguments;
}

export type CallContext = Pick<RunContext, "signal" | "onProgress">;
export type Session = ReturnType<typeof createSession>;

const shownOf = (run: Run): Shown => ({
  analysis: run.job.analysis.name,
  presentation: run.present(),
  warnings: run.result.warnings,
  background: run.background,
});

function shownOfRollCall(analysis: string, { matched, dropped, warnings }: RollCall): Shown {
  const table = (caption: string, label: string, rows: string[][]): TableBlock => ({
    kind: "table",
    id: label,
    caption,
    columns: [{ label: "Id" }, { label }],
    rows,
  });
  const blocks = [
    table(
      "Who would be dropped",
      "Reason",
      dropped.map(({ id, reason }) => [id, reason]),
    ),
    table(
      "Who would be analysed",
      "Data",
      matched.map(({ id, map }) => [id, map]),
    ),
  ].filter(({ rows }) => rows.length);
  const headline = [`${countOf(matched.length, "person", "people")} matched, and ${dropped.length} would be dropped.`];
  const presentation = {
    title: "Who matched",
    headline,
    sections: [{ title: "People", blocks }],
    methods: [],
    references: [],
  };
  return { analysis, presentation, warnings };
}

async function savedBackground(args: Arguments): Promise<Background | undefined> {
  const [source] = args.background ? await findSources(args.background as string[]) : [];
  return source && readBackground(source, args);
}

export function createSession() {
  const cache = new Map<string, unknown>();
  let latest: Run | undefined;
  return {
    async run({ analysis, args }: { analysis: string; args: Arguments }, context?: CallContext): Promise<Shown> {
      const run = await runJob(await prepareJob(analysis, args), { ...context, cache, liveNull: true });
      context?.signal?.throwIfAborted();
      latest = run;
      return shownOf(run);
    },

    /** Who the files and the table have in common. A study of one map a person is shown as `inspect` reads it. */
    async match({ analysis, args }: { analysis: string; args: Arguments }, context?: CallContext): Promise<Shown> {
      const { rollCall } = await analysisNamed(analysis).load();
      if (rollCall) {
        const { files, options } = await prepareJob(analysis, args);
        return shownOfRollCall(analysis, await rollCall(files, options));
      }
      const inspection = analysisNamed("inspect");
      const taken = Object.keys({ ...inputsOf(inspection), ...inspection.options }).map((name) => [name, args[name]]);
      return shownOf(await runJob(await prepareJob(inspection, Object.fromEntries(taken)), { ...context, cache }));
    },

    async save({ out }: { out: string }, context?: CallContext) {
      if (!latest) throw new Error("Nothing has been run.");
      return saveRun(latest, out, context);
    },

    /** The result opens even if its inputs are gone. */
    async open({ path }: { path: string }, _?: CallContext): Promise<Opened> {
      const { analysis, presentation, result, specPath } = await openResult(path);
      const args = specPath ? await savedArguments(specPath).catch(() => undefined) : undefined;
      const background = args && (await savedBackground(args).catch(() => undefined));
      return { analysis: analysis.name, presentation, warnings: result.warnings, background, args };
    },

    columns: ({ tables, args }: { tables: string[]; args: Arguments }, _?: CallContext) =>
      describeColumns(tables, args),

    async find({ pattern, spec }: { pattern: string; spec: InputSpec }, _?: CallContext): Promise<string[]> {
      return (await findSources([pattern], spec)).map(({ name }) => name);
    },
  };
}
