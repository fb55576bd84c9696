import { parseXml } from "@rgrove/parse-xml";
import { beforeAll, describe, expect, test } from "vitest";
import { encodeNifti } from "../formats/nifti/write.js";
import { sourceOf } from "../formats/source.js";
import { escapeLatex } from "./documents/latex.js";
import { escapeMarkdown } from "./documents/markdown.js";
import { tsvTable } from "./documents/tsv.js";
import { readBackground, reportArtefacts, reportHtml } from "./index.js";
import { envelopeWith, gridOf, presentationWith } from "./testing/figures.js";

async function filesFor(word: string): Promise<Record<string, Buffer>> {
  const files = {};
  for (const { name, bytes } of await reportArtefacts(presentationWith(word), envelopeWith(word))) {
    files[name] = Buffer.from(await bytes());
  }
  return files;
}

describe("a report", () => {
  let files: Record<string, Buffer>;
  beforeAll(async () => {
    files = await filesFor("Größe α");
  }, 120_000);

  test("comes with every table and figure in every format", () => {
    const figures = ["intervals", "scatter", "histogram", "curves", "volume", "surface", "bare", "edges", "named"];
    expect(Object.keys(files)).toEqual([
      ...["report.html", "methods.md", "tables/table.tsv", "tables/table.tex"],
      ...figures.flatMap((id) => ["svg", "pdf", "png"].map((extension) => `figures/${id}.${extension}`)),
    ]);
    for (const id of figures)
      expect(files[`figures/${id}.pdf`].toString("latin1")).toMatch(/^%PDF-.*\/FontFile2.*%%EOF/s);
  });

  test("refers to nothing outside itself, and names files without their folders", () => {
    const page = String(files["report.html"]);
    expect(page.match(/(src|href)="(?!#|data:image\/png)|url\(|@import|<script|<link/g)).toBeNull();
    expect(page).toContain("Größe α.csv");
    expect(page).not.toContain("private");
  });

  test("is the same, byte for byte, when made again", async () => {
    const again = await filesFor("Größe α");
    expect(Object.keys(files).filter((name) => !files[name].equals(again[name]))).toEqual([]);
  });
});

describe("a user's text stays text", () => {
  const hostile = `=cmd|' /C calc'!A0\t"><img src=x onerror=alert(1)></svg>\\input{/etc/x}$[a](http://b.c)\x1b[2J\x9b\n\u202e\ud800\0`;
  let files: Record<string, Buffer>;
  beforeAll(async () => {
    files = await filesFor(hostile);
  }, 120_000);

  test("in HTML, it adds no element or attribute", async () => {
    const markup = (page: string) =>
      page
        .replace(/<svg.*?<\/svg>/gs, "")
        .match(/<[^>]*>/g)
        .map((tag) => tag.replace(' class="long"', ""));
    const page = String(files["report.html"]);
    expect(markup(page)).toEqual(markup(await reportHtml(presentationWith("x"), envelopeWith("x"))));
    expect(page).not.toContain("<img");
  });

  test("in SVG, it leaves well-formed XML with only drawing elements", () => {
    for (const name of Object.keys(files).filter((name) => name.endsWith(".svg"))) {
      const { root } = parseXml(String(files[name]));
      expect(root.attributes["aria-label"]).toContain('"><img src=x onerror=alert(1)></svg>');
      for (const child of root.children) expect(child.name ?? "text").toMatch(/^(rect|path|circle|text|image)$/);
    }
  });

  test("no text file holds a terminal escape or a direction override", () => {
    for (const name of Object.keys(files).filter((name) => !/\.(pdf|png)$/.test(name))) {
      expect(String(files[name]).match(/[^\P{Cc}\t\n]|\u202e/u), name).toBeNull();
    }
  });

  test("in TSV, it starts no formula and adds no cell", () => {
    const rows = String(files["tables/table.tsv"])
      .trimEnd()
      .split("\n")
      .map((line) => line.split("\t"));
    expect(rows.map((row) => row.map((cell) => cell.slice(0, 3)))).toEqual([
      [`"'=`, `"'=`],
      [`"'=`, `"'=`],
    ]);
  });

  test("in LaTeX, it runs no command", () => {
    expect(String(files["tables/table.tex"])).not.toContain("\\input");
    expect(escapeLatex("[1] \\end{x} 5% ^^5c a_b & #$ --")).toBe(
      "{[}1] \\textbackslash{}end\\{x\\} 5\\% \\textasciicircum{}\\textasciicircum{}5c a\\_\\allowbreak{}b \\& \\#\\$ -{}-",
    );
  });

  test("in Markdown, it makes no markup, while ordinary prose is untouched", () => {
    expect(escapeMarkdown("# <b>_a_ *b* [c](http://d) `e` &amp;")).toBe(
      "\\# \\<b>\\_a\\_ \\*b\\* \\[c\\](http\\://d) \\`e\\` \\&amp;",
    );
    expect(escapeMarkdown("1. first")).toBe("1\\. first");
    const prose = "age_years gave |r| = .3, p < .001 (Smith & Nichols, 2009).";
    expect(escapeMarkdown(prose)).toBe(prose);
  });

  test("in a file name, it cannot leave the folder", async () => {
    const presentation = presentationWith("x");
    presentation.sections[0].blocks[1].id = "../../x";
    const names = (await reportArtefacts(presentation, envelopeWith("x"))).map(({ name }) => name);
    expect(names).toContain("tables/______x.tsv");
  });
});

test("a TSV holds plain numbers, with intervals split into columns", () => {
  const columns = ["#", "Size", "p", "r", "Range"].map((label) => ({ label, numeric: true }));
  const rows = [
    ["1", "12,345", "< .0001", "−.39 (−.60 to .02)", ".1 to 1,200", "−.5"],
    ["2", "7", ".03", "", "−2e-7 to 3", "1,000"],
  ];
  expect(
    tsvTable({ kind: "table", id: "t", caption: "", columns: [...columns, { label: "Name" }], rows }).split("\n"),
  ).toEqual([
    "Number\tSize\tp\tr\tr low\tr high\tRange low\tRange high\tName",
    "1\t12345\t< .0001\t-0.39\t-0.60\t0.02\t0.1\t1200\t−.5",
    "2\t7\t0.03\tn/a\tn/a\tn/a\t-2e-7\t3\t1,000",
    "",
  ]);
});

describe("--background", () => {
  const grid = gridOf(
    [4, 4, 4],
    [
      [20, 0, 0, -30],
      [0, 20, 0, -30],
      [0, 0, 20, -30],
    ],
  );
  const image = (count: number) =>
    sourceOf("anat/t1.nii", encodeNifti(grid, new Float32Array(64 * count).fill(5), count));

  test("is named in the caption", async () => {
    expect(await reportHtml(presentationWith("x"), envelopeWith("x"), { background: image(1) })).toContain(
      "Background: t1.nii.",
    );
  });

  test("must be one volume", async () => {
    await expect(readBackground(image(3))).rejects.toMatchObject({ code: "bad-background", culprit: "anat/t1.nii" });
  });
});
