import { dirname } from "node:path";
import { type Analysis, flagOf, InputError, type InputSpec, type OptionSpec } from "@truer/sdk";
import { commandOf, isKeyField } from "@truer/sdk/frontend";
import { type Arguments, inputsOf } from "@truer/sdk/node";
import { clip, clipStart, padEnd, widthOf, wrap } from "../../text/lines.js";
import { accent, caution, faint } from "../../text/style.js";
import { Cursor } from "../cursor.js";
import type { Dashboard } from "../dashboard.js";
import { interview } from "../interview.js";
import { type Notice, noticeLines, noticeOf } from "../notice.js";
import { type Hint, type Key, type Screen, type Size, topAndBottom, type View } from "../screen.js";
import { editInput } from "./edit-input.js";
import { editOption } from "./edit-option.js";
import { ResultScreen, showCommand } from "./result.js";
import { work } from "./working.js";

type Field = { name: string } & ({ input: InputSpec } | { option: OptionSpec });
type Action = { key: Key; label: string; description: string };
type Row = Field | Action;

const specOf = (field: Field) => ("input" in field ? field.input : field.option);
const labelOf = ({ name }: Field) => flagOf(name).slice(2);
const wordFor = (value: unknown) => (typeof value === "boolean" ? (value ? "yes" : "no") : [value].flat().join(", "));

/** An analysis's inputs and options, all from the registry. */
export class FormScreen implements Screen {
  readonly title: string;
  readonly #fields: Field[];
  readonly #cursor = new Cursor();
  /** How many files each input's paths and globs name. */
  readonly #fileCounts = new Map<string, number>();
  #showsAdvanced = false;
  #folder = ".";
  #notice: Notice;

  constructor(
    private readonly dashboard: Dashboard,
    private readonly analysis: Analysis,
    private args: Arguments = {},
  ) {
    this.title = analysis.name;
    const fields: Field[] = [
      // A name that is both is typed in, since the option takes a path too.
      ...Object.entries(inputsOf(analysis)).flatMap(([name, input]) =>
        name in analysis.options ? [] : { name, input },
      ),
      ...Object.entries(analysis.options).map(([name, option]) => ({ name, option })),
    ];
    const isKey = ({ name }: Field) => isKeyField(analysis, name);
    this.#fields = [...fields.filter(isKey), ...fields.filter((field) => !isKey(field))];
  }

  get #canMatch(): boolean {
    const { name, inputs } = this.analysis;
    return name !== "inspect" && "table" in inputs;
  }

  get #rows(): Row[] {
    const advanced = this.#fields.filter((field) => specOf(field).advanced);
    const more = {
      key: "a",
      label: `${this.#showsAdvanced ? "Hide" : "Show"} ${advanced.length} advanced`,
      description: "Options that are seldom needed",
    };
    return [
      ...this.#fields.filter((field) => !specOf(field).advanced),
      ...(advanced.length ? [more] : []),
      ...advanced.filter((field) => this.#showsAdvanced || this.#isSet(field)),
      { key: "r", label: "Run", description: this.analysis.description },
    ];
  }

  #isSet(field: Field): boolean {
    const value = this.args[field.name];
    return value !== undefined && !("option" in field && String(value) === String(field.option.default));
  }

  press(pressed: Key): void {
    const rows = this.#rows;
    const row = rows[this.#cursor.index];
    const key = pressed === "enter" && "key" in row ? row.key : pressed;
    this.#notice = undefined;
    if (key === "escape") this.dashboard.close(this);
    else if (key === "q") this.dashboard.quit();
    else if (key === "r") this.#run();
    else if (key === "m" && this.#canMatch) this.#match();
    else if (key === "i" && this.analysis.questions) this.#interview();
    else if (key === "c") showCommand(this.dashboard, commandOf(this.analysis, this.args));
    else if (key === "a") this.#toggleAdvanced();
    else if ((key === "enter" || key === " ") && "name" in row) this.#edit(row);
    else if (key === "backspace" && "name" in row) this.#set(row, undefined);
    else this.#cursor.press(key === "tab" ? "down" : key === "shift-tab" ? "up" : key, rows.length);
  }

  #toggleAdvanced(): void {
    this.#showsAdvanced = !this.#showsAdvanced;
    const toggle = this.#rows.findIndex((row) => "key" in row);
    this.#cursor.index = toggle;
    this.#cursor.scrollTo(this.#showsAdvanced ? toggle : 0);
  }

  #set(field: Field, value: unknown): void {
    this.args = { ...this.args, [field.name]: value };
    this.#fileCounts.delete(field.name);
    if (!("input" in field) || !Array.isArray(value)) return;
    const found = value.map((pattern) => this.dashboard.session.find({ pattern, spec: field.input }));
    Promise.all(found)
      .then(
        (names) => this.args[field.name] === value && this.#fileCounts.set(field.name, names.flat().length),
        this.#refuse,
      )
      .then(() => this.dashboard.onChange());
  }

  #edit(field: Field): void {
    const { dashboard, analysis, args } = this;
    const isFirstValue = args[field.name] === undefined;
    const done = (value: unknown) => {
      this.#set(field, value);
      if (isFirstValue && value !== undefined) this.#cursor.index++;
    };
    const asking = { title: labelOf(field), question: specOf(field).description, done };
    if ("option" in field) {
      if (field.option.kind === "flag") this.#set(field, !(args[field.name] ?? field.option.default));
      else editOption(dashboard, analysis, field.name, args, asking);
      return;
    }
    const chosen = (args[field.name] ?? []) as string[];
    editInput(dashboard, field.input, chosen, chosen.length ? dirname(chosen[0]) : this.#folder, {
      ...asking,
      done: (paths) => {
        this.#folder = dirname(paths[paths.length - 1]);
        done(paths);
      },
    });
  }

  /** Says what is wrong, and points at the field to blame. */
  readonly #refuse = (error: unknown): void => {
    this.#notice = noticeOf(error);
    const culprit = error instanceof InputError ? error.culprit : undefined;
    const field = this.#fields.find(({ name }) => [flagOf(name), this.args[name] ?? []].flat().includes(culprit ?? ""));
    if (!field) return;
    this.#showsAdvanced ||= !this.#rows.includes(field);
    this.#cursor.index = this.#rows.indexOf(field);
  };

  #interview(): void {
    const { dashboard, analysis } = this;
    const asked = Object.fromEntries(analysis.questions?.map(({ option }) => [option, undefined]) ?? []);
    const done = (args: Arguments) => {
      this.args = args;
      this.#run();
    };
    interview(dashboard, analysis, { ...this.args, ...asked }, { title: "questions", done });
  }

  #match(): void {
    const { dashboard, analysis, args } = this;
    work(dashboard, {
      title: "matching",
      start: (context) => dashboard.session.match({ analysis: analysis.name, args }, context),
      done: (shown) => dashboard.open(new ResultScreen(dashboard, shown, { title: "who matched" })),
      failed: this.#refuse,
    });
  }

  #run(): void {
    const { dashboard, analysis, args } = this;
    const command = (out?: string) => commandOf(analysis, args, out);
    work(dashboard, {
      title: "running",
      start: (context) => dashboard.session.run({ analysis: analysis.name, args }, context),
      done: (shown) => dashboard.open(new ResultScreen(dashboard, shown, { title: "result", command, canSave: true })),
      failed: this.#refuse,
    });
  }

  #valueText(field: Field, width: number): string {
    const value = this.args[field.name];
    if ("input" in field && Array.isArray(value)) {
      const count = this.#fileCounts.get(field.name) ?? value.length;
      const files = count > 1 ? `  ${count} files` : "";
      return accent(clipStart(value.join(" "), width - files.length)) + faint(files);
    }
    if (this.#isSet(field)) return accent(clip(wordFor(value), width));
    if (specOf(field).required) return caution("needed");
    return faint("option" in field && field.option.default !== undefined ? wordFor(field.option.default) : "–");
  }

  view({ width, height }: Size): View {
    const rows = this.#rows;
    const row = rows[Math.min(this.#cursor.index, rows.length - 1)];
    const labelWidth = Math.max(0, ...rows.map((each) => ("name" in each ? widthOf(labelOf(each)) : 0))) + 3;
    const about = wrap("key" in row ? row.description : specOf(row).description, width).slice(0, 2);
    const command = wrap(`$ ${commandOf(this.analysis, this.args).slice(0, 60).join(" ")}`, width);
    const shortCommand = command.length > 2 ? [command[0], clip(`${command[1]} ${command[2]}`, width)] : command;
    const help = this.#notice ? noticeLines(this.#notice, width) : [...about, ...shortCommand.map(faint)];
    const bottom = [faint("─".repeat(width)), ...topAndBottom(help, [], Math.max(4, help.length))];
    const list = this.#cursor.lines(rows, height - bottom.length, (each) =>
      "key" in each
        ? `[${each.label}]`
        : padEnd(labelOf(each), labelWidth) + this.#valueText(each, width - labelWidth - 2),
    );
    const hints: (Hint | false | undefined)[] = [
      ["enter", "change"],
      ["r", "run"],
      this.#canMatch && ["m", "who matched"],
      this.analysis.questions && ["i", "interview"],
      ["esc", "back"],
      ["del", "clear"],
      ["c", "command"],
      ["a", "advanced"],
      ["q", "quit"],
    ];
    return { lines: topAndBottom(list, bottom, height), hints: hints.filter((hint) => !!hint) };
  }
}
