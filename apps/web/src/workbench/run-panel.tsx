import { duration, listOf } from "@truer/sdk/frontend";
import { labelOf } from "../form/label";
import { Command } from "../result/command";
import { FaultNotice } from "../result/fault-notice";
import type { Fault } from "../run/protocol";
import { sizeText, TOO_LARGE } from "../run/tab-memory";
import { RollCallView } from "./roll-call";
import type { Preview } from "./use-preview";
import styles from "./workbench.module.css";

interface Props {
  name: string;
  preview: Preview;
  command: string[];
  /** Why the last run failed. */
  fault?: Fault;
  busy: boolean;
  hasFiles: boolean;
}

/** What the job would do, the button that starts it, and the command that does the same. */
export function RunPanel({ name, preview, command, fault, busy, hasFiles }: Props) {
  const { rollCall, estimate, missing } = preview;
  const refusal = estimate.fault?.code === TOO_LARGE ? estimate.fault : undefined;
  const faults = [rollCall.fault, refusal, fault].filter((each) => !!each);
  const distinct = [...new Map(faults.map((each) => [each.problem, each])).values()];
  return (
    <section
      className={`card ${styles.step} ${styles.panel}`}
      aria-busy={busy || preview.isWaiting || rollCall.isStale || estimate.isStale}
    >
      <h2>Check and run</h2>
      {rollCall.value && <RollCallView {...rollCall.value} />}
      {distinct.map((each) => (
        <FaultNotice key={each.problem} fault={each} />
      ))}
      <button type="submit" disabled={busy || Boolean(refusal) || missing.length > 0}>
        Run {name}
      </button>
      {missing.length > 0 && <p className={styles.aside}>Still needed: {listOf(missing.map(labelOf))}.</p>}
      {estimate.value && (
        <p className={styles.aside}>
          Roughly {duration(estimate.value.seconds)} and {sizeText(estimate.value.memoryBytes)} of memory.
        </p>
      )}
      <div className={styles.command}>
        <h3>The same in a terminal</h3>
        <Command words={command} />
        {hasFiles && <p className={styles.aside}>Run it in the folder that holds what you added.</p>}
      </div>
    </section>
  );
}
