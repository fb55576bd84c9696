"use client";
import { type Analysis, analyses, flagOf, type OptionSpec } from "@truer/sdk";
import { commandOf } from "@truer/sdk/frontend";
import { type ReactNode, useEffect, useRef } from "react";
import { Fields, OptionField } from "../form/option-field";
import { useQuery, type Values } from "../live/use-query";
import { useSettled } from "../live/use-settled";
import { Command } from "../result/command";
import { FaultNotice } from "../result/fault-notice";
import { ProgressBar } from "../result/progress-bar";
import { Report } from "../result/report";
import { useLiveAnalysis } from "../run/use-analysis";
import styles from "./calculator.module.css";
import type { Form } from "./list";

/** A closed menu cuts off an answer longer than this, so it is repeated below. */
const LONG_ANSWER = 32;

/** The questions that apply, and their answers. One that no longer applies has no say in those after it. */
function interview({ questions = [] }: Analysis, values: Values) {
  const answered: Values = {};
  const asked = questions.filter(({ option, when }) => {
    if (when && !when(answered)) return false;
    answered[option] = values[option];
    return true;
  });
  return { asked, answered };
}

/** Opens when one of its options comes into use, and stays open while that option is retyped. */
function More({ title, inUse, children }: { title: string; inUse: boolean; children: ReactNode }) {
  const details = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (inUse && details.current) details.current.open = true;
  }, [inUse]);
  return (
    <details ref={details}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

export function Calculator({ form }: { form: Form }) {
  const { main, more, help } = form;
  const analysis = analyses.find(({ name }) => name === form.analysis) as Analysis;
  const listed = Object.keys({ ...main, ...more?.labels });
  const names = [...listed, ...(analysis.questions ?? []).map(({ option }) => option)];
  const { ready, values, set, reset } = useQuery(names, form.example);
  const { asked, answered } = interview(analysis, values);
  const options = {
    ...form.fixed,
    ...answered,
    ...Object.fromEntries(listed.map((name) => [name, values[name]?.trim() || undefined])),
  };
  const typed = ready ? JSON.stringify({ analysis: analysis.name, options }) : undefined;
  const job = useSettled(typed);
  const { value, stages, fault, isStale } = useLiveAnalysis(job && JSON.parse(job));
  const busy = !ready || job !== typed || isStale;

  const field = (name: string, label: string, answers?: Record<string, string>) => {
    const spec: OptionSpec = analysis.options[name];
    const answer = answers?.[values[name] ?? ""] ?? "";
    const description = answer.length > LONG_ANSWER ? answer : (help?.[name] ?? spec.description);
    return (
      <OptionField
        key={name}
        {...{ name, label, answers }}
        spec={{ ...spec, description }}
        value={values[name]}
        problem={!busy && fault?.culprit === flagOf(name) ? fault.problem : undefined}
        onChange={(next) => set(name, next)}
      />
    );
  };
  const fields = (labels: Form["main"]) => Object.entries(labels).map(([name, label]) => field(name, label));
  return (
    <div className={styles.calculator}>
      <form className="card" aria-label="Inputs" onSubmit={(event) => event.preventDefault()}>
        <Fields>
          {asked.map(({ option, ask, answers }) => field(option, ask, answers))}
          {fields(main)}
        </Fields>
        {more && (
          <More title={more.title} inUse={Object.keys(more.labels).some((name) => values[name])}>
            <Fields>{fields(more.labels)}</Fields>
          </More>
        )}
        <button type="button" className="quiet small" onClick={reset}>
          Back to the example
        </button>
        <p role="status" className={styles.answer} data-busy={busy}>
          {fault ? fault.problem : value?.presentation.headline[0]}
        </p>
      </form>
      <section className="card roomy" aria-labelledby="result" aria-busy={busy}>
        <h2 id="result" className="visually-hidden">
          Result
        </h2>
        <div className={styles.progress}>{stages && <ProgressBar stages={stages} />}</div>
        <div className={styles.result} data-busy={busy}>
          {fault ? <FaultNotice fault={fault} /> : value && <Report shown={value} brief />}
        </div>
        {value && (
          <details className={styles.methods}>
            <summary>Methods text and references</summary>
            {[...value.presentation.methods, ...value.presentation.references].map((text) => (
              <p key={text}>{text}</p>
            ))}
          </details>
        )}
        <h3>The same from a terminal</h3>
        <Command words={commandOf(analysis, options)} />
      </section>
    </div>
  );
}
