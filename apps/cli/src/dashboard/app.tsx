import { Box, Text, useInput, useStdout } from "ink";
import { useCallback, useEffect, useLayoutEffect, useReducer } from "react";
import { clipStart, widthOf } from "../text/lines.js";
import { accent, faint, strong } from "../text/style.js";
import type { Dashboard } from "./dashboard.js";
import { keysOf } from "./keys.js";
import type { Hint } from "./screen.js";

const SMALLEST = { columns: 50, rows: 14 };

function hintLine(hints: Hint[], width: number): string {
  let line = "";
  for (const [key, action] of hints) {
    const longer = `${line}${line && "  "}${strong(key)} ${faint(action)}`;
    if (widthOf(longer) <= width) line = longer;
  }
  return line;
}

/** Redraws when the dashboard changes or the terminal is resized. A burst of changes costs one frame. */
function useRedraws(dashboard: Dashboard, stdout: NodeJS.WriteStream): void {
  const [, redraw] = useReducer((frame: number) => frame + 1, 0);
  useEffect(() => {
    let waiting: NodeJS.Immediate | undefined;
    const request = () => {
      clearImmediate(waiting);
      waiting = setImmediate(redraw);
    };
    dashboard.onChange = request;
    stdout.on("resize", request);
    request();
    return () => {
      dashboard.onChange = () => {};
      stdout.off("resize", request);
      clearImmediate(waiting);
    };
  }, [dashboard, stdout]);
}

/** The rows above the body. */
export const HEADER_ROWS = 2;

interface Props {
  dashboard: Dashboard;
  /** Draws the body in Ink's place. Ink parses every cell's colours, which for brain slices takes too long a frame. */
  paintBody?(lines: string[]): void;
}

function Body({ lines, height, paintBody }: { lines: string[]; height: number } & Pick<Props, "paintBody">) {
  useLayoutEffect(() => {
    paintBody?.(lines);
    return () => paintBody?.([]);
  }, [lines, paintBody]);
  return (
    <Box height={height} flexShrink={0}>
      {paintBody ? null : <Text>{lines.join("\n")}</Text>}
    </Box>
  );
}

export function App({ dashboard, paintBody }: Props) {
  const { stdout } = useStdout();
  useRedraws(dashboard, stdout);
  useInput(
    useCallback(
      (input, key) => {
        for (const each of keysOf(input, key)) dashboard.press(each);
      },
      [dashboard],
    ),
  );

  const [columns, rows] = [stdout.columns || 80, stdout.rows || 24];
  if (columns < SMALLEST.columns || rows < SMALLEST.rows) {
    return <Text>{`Make this window at least ${SMALLEST.columns} by ${SMALLEST.rows}, or press Ctrl-C.`}</Text>;
  }
  const [width, height] = [columns - 2, rows - HEADER_ROWS - 1];
  const { lines, hints } = dashboard.current?.view({ width, height }) ?? { lines: [], hints: [] };
  const trail = dashboard.screens.flatMap(({ title }) => (title ? ` › ${title}` : [])).join("");
  return (
    <Box flexDirection="column" width={columns} height={rows} paddingX={1}>
      <Text>{strong(accent("truer")) + clipStart(trail, width - 5)}</Text>
      <Text>{faint("─".repeat(width))}</Text>
      <Body lines={lines.slice(0, height)} height={height} paintBody={paintBody} />
      <Text>{hintLine(hints, width)}</Text>
    </Box>
  );
}
