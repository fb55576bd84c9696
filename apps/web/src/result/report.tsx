import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Shown } from "../run/methods";
import { EMBEDDED_STYLE } from "./embedded-style";

interface Props {
  shown: Shown;
  /** Leaves out the title, the methods and the settings. */
  brief?: boolean;
  /** Called with the report's elements each time that they are replaced. */
  onDrawn?(root: ShadowRoot): void;
  /** Shown in any slots that `onDrawn` adds. */
  children?: ReactNode;
}

/** A link to "#warnings" does not reach into a shadow root by itself. */
function followLinks(root: ShadowRoot): void {
  for (const link of root.querySelectorAll("a")) {
    link.onclick = (event) => {
      event.preventDefault();
      root.getElementById(link.hash.slice(1))?.scrollIntoView();
    };
  }
}

/** The report that the command line writes, in the site's font and colours. */
export function Report({ shown, brief, onDrawn, children }: Props) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!host.current) return;
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    root.innerHTML = `${shown.markup}<style>${EMBEDDED_STYLE}</style>`;
    followLinks(root);
    onDrawn?.(root);
  }, [shown, onDrawn]);
  return (
    <div ref={host} data-report={shown.result.analysis} data-brief={brief || undefined}>
      {children}
    </div>
  );
}
