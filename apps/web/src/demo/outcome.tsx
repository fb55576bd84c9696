import { type SyntheticEvent, useEffect, useState } from "react";
import type { Finished } from "./messages";

function Download({ name, type, text }: { name: string; type: string; text: string }) {
  const [href, setHref] = useState<string>();
  useEffect(() => {
    const url = URL.createObjectURL(new Blob([text], { type }));
    setHref(url);
    return () => URL.revokeObjectURL(url);
  }, [text, type]);
  return (
    <a href={href} download={name}>
      {name}
    </a>
  );
}

/** Keeps the frame as tall as the report, so that only the page scrolls. */
function followHeight({ currentTarget: frame }: SyntheticEvent<HTMLIFrameElement>) {
  const report = frame.contentDocument?.documentElement;
  if (!report) return;
  new ResizeObserver(() => {
    frame.style.height = `${report.offsetHeight + 1}px`;
  }).observe(report);
}

/** The same report as the command line writes, in a frame that runs no script. */
export function Outcome({ json, html, seconds }: Finished) {
  return (
    <section aria-label="Result">
      <p className="downloads">
        <span>Computed here in {seconds.toFixed(1)} s.</span>
        <Download name="report.html" type="text/html" text={html} />
        <Download name="result.json" type="application/json" text={json} />
      </p>
      <iframe title="Report" sandbox="allow-same-origin" srcDoc={html} onLoad={followHeight} />
    </section>
  );
}
