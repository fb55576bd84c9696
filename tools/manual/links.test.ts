import { existsSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { renderMarkdown } from "../../apps/web/src/manual/markdown.js";
import { ROOT } from "../common/process.js";
import { type Page, pageNamed, pages } from "./pages.js";

const linksOf = ({ file, tokens }: Page) =>
  tokens
    .filter(({ type, href }) => ["link", "image"].includes(type) && !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = decodeURI(href).split("#");
      return { href, anchor, target: path ? posix.join(file, "..", path) : file };
    });

const hasHeading = (file: string, anchor: string) =>
  renderMarkdown(pageNamed(file).source).headings.some(({ id }) => id === anchor);

test.each(pages)("the links of $file lead somewhere", (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !existsSync(ROOT + target) || (anchor && !hasHeading(target, anchor)),
  );
  expect(broken.map(({ href }) => href)).toEqual([]);
});

test("every column of a table has a heading, for screen readers", () => {
  const lacksOne = (token) => token.type === "table" && token.header.some(({ text }) => !text);
  expect(pages.filter(({ tokens }) => tokens.some(lacksOne)).map(({ file }) => file)).toEqual([]);
});

test("the index lists every page", () => {
  const listed = ["docs/README.md", ...linksOf(pageNamed("docs/README.md")).map(({ target }) => target)];
  expect(pages.map(({ file }) => file).filter((file) => !listed.includes(file))).toEqual([]);
});
