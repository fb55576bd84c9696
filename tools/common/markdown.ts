import type { Check } from "./checks.js";

export function markdownTable(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

const verdict = ({ pass }: Check) => (pass === undefined ? "" : pass ? "pass" : "**FAIL**");

export const checksTable = (checks: Check[]): string =>
  markdownTable(
    ["Check", "Measured", "Expected", "Verdict"],
    checks.map((check) => [check.name, check.measured, check.expected, verdict(check)]),
  );
