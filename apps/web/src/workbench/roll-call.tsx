import { countOf, formatCount, listOf, type RollCall } from "@truer/sdk/frontend";
import { useState } from "react";
import styles from "./roll-call.module.css";

const MOST_ROWS = 2000;
const NAMED = 3;

function List({ title, heads, rows }: { title: string; heads: string[]; rows: string[][] }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{title}</summary>
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <section className={styles.list} tabIndex={0} aria-label={title}>
          <table>
            <thead>
              <tr>
                {heads.map((head) => (
                  <th key={head}>{head}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.slice(0, MOST_ROWS).map(([id, text]) => (
                <tr key={`${id} ${text}`}>
                  <td>{id}</td>
                  <td>{text}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {rows.length > MOST_ROWS && <p>And {countOf(rows.length - MOST_ROWS, "other")}.</p>}
        </section>
      )}
    </details>
  );
}

/** Who would be analysed, and who would be left out and why. */
export function RollCallView({ matched, dropped, warnings }: RollCall) {
  const byReason = new Map<string, string[]>();
  for (const { id, reason } of dropped) if (!byReason.get(reason)?.push(id)) byReason.set(reason, [id]);
  return (
    <div className={styles.rollCall}>
      <p className={styles.tally} role="status">
        <span>
          <b>{formatCount(matched.length)}</b> matched
        </span>{" "}
        <span data-some={dropped.length > 0 || undefined}>
          <b>{formatCount(dropped.length)}</b> dropped
        </span>
      </p>
      {dropped.length + warnings.length > 0 && (
        <ul>
          {Array.from(byReason, ([reason, ids]) => (
            <li key={reason}>
              <b>
                {formatCount(ids.length)} with {reason}:
              </b>{" "}
              {listOf(ids, NAMED)}
            </li>
          ))}
          {warnings.map(({ message }) => (
            <li key={message}>{message}</li>
          ))}
        </ul>
      )}
      <List title="Who matched" heads={["Id", "Data"]} rows={matched.map(({ id, map }) => [id, map])} />
      {[...byReason.values()].some((ids) => ids.length > NAMED) && (
        <List title="Who is dropped" heads={["Id", "Reason"]} rows={dropped.map(({ id, reason }) => [id, reason])} />
      )}
    </div>
  );
}
