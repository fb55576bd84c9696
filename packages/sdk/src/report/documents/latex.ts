import type { TableBlock } from "../presentation.js";
import { plainText } from "../text.js";

const COMMANDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  // After a row's end, these two would be read as its arguments.
  "[": "{[}",
  "*": "{*}",
  "−": "$-$",
  "–": "--",
  "≥": "$\\geq$",
  "≤": "$\\leq$",
  "≈": "$\\approx$",
  "∞": "$\\infty$",
  "√": "$\\surd$",
  α: "$\\alpha$",
  ρ: "$\\rho$",
  // Long atlas names must be able to wrap.
  _: "\\_\\allowbreak{}",
  ...Object.fromEntries([..."#$%&{}"].map((mark) => [mark, `\\${mark}`])),
};

export const escapeLatex = (text: string): string =>
  [...plainText(text)]
    .map((mark, at, all) => (mark === "-" && all[at + 1] === "-" ? "-{}" : (COMMANDS[mark] ?? mark)))
    .join("");

/** A float cannot break across pages, so more rows than this make a longtable. */
const ROWS_ON_A_PAGE = 40;
/** A column of text with a cell longer than this wraps. */
const LONG_CELL = 32;

export function latexTable({ id, caption, columns, rows }: TableBlock): string {
  const line = (cells: string[]) => `${cells.map(escapeLatex).join(" & ")} \\\\`;
  const layout = columns
    .map(({ numeric }, at) =>
      numeric
        ? "r"
        : rows.some((row) => row[at].length > LONG_CELL)
          ? `>{\\raggedright\\arraybackslash}p{${columns.length > 6 ? 0.2 : 0.4}\\linewidth}`
          : "l",
    )
    .join("");
  const title = `\\caption{${escapeLatex(caption)}}\\label{tab:${id.replace(/[^a-z\d]/gi, "-")}}`;
  const head = ["\\toprule", line(columns.map(({ label }) => label)), "\\midrule"];
  const body = [...rows.map(line), "\\bottomrule"];
  const lines =
    rows.length > ROWS_ON_A_PAGE
      ? [
          "% Needs \\usepackage{array,booktabs,longtable}",
          `{\\${columns.length > 6 ? "scriptsize" : "small"}\\setlength{\\tabcolsep}{2pt}\\begin{longtable}{${layout}}`,
          `${title} \\\\`,
          ...[...head, "\\endfirsthead", ...head, "\\endhead", ...body],
          "\\end{longtable}}",
        ]
      : [
          "% Needs \\usepackage{adjustbox,array,booktabs}",
          "\\begin{table}[htbp]",
          "\\centering\\small",
          title,
          "\\begin{adjustbox}{max width=\\linewidth}",
          `\\begin{tabular}{${layout}}`,
          ...[...head, ...body],
          "\\end{tabular}",
          "\\end{adjustbox}",
          "\\end{table}",
        ];
  return `${lines.join("\n")}\n`;
}
