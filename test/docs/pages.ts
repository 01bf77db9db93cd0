import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import MarkdownIt from "markdown-it";

export const ROOT = join(import.meta.dirname, "../..");

export interface Block {
  readonly language: string;
  readonly text: string;
}

export interface Page {
  /** From the repository's root, with `/`. */
  readonly name: string;
  readonly anchors: readonly string[];
  /** The targets of links and images, as written. */
  readonly links: readonly string[];
  readonly blocks: readonly Block[];
  /** The code within sentences and tables. */
  readonly spans: readonly string[];
}

const markdown = new MarkdownIt({ html: true });

export function pageOf(name: string, text: string): Page {
  const tokens = markdown.parse(text, {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const headings = tokens
    .filter((_, index) => tokens[index - 1]?.type === "heading_open")
    .map(({ children }) => (children ?? []).map(({ content }) => content).join(""));
  const html = [...tokens, ...inline].filter(({ type }) => type.startsWith("html_"));
  return {
    name,
    anchors: anchorsOf(headings),
    links: [
      ...inline.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []),
      ...html.flatMap(({ content }) => content.match(/(?<=\b(href|src)=")[^"]+/g) ?? []),
    ],
    blocks: tokens
      .filter(({ type }) => type === "fence")
      .map(({ info, content }) => ({ language: info, text: content })),
    spans: inline.filter(({ type }) => type === "code_inline").map(({ content }) => content),
  };
}

/** As GitHub makes them. A repeated heading gets a number. */
function anchorsOf(headings: readonly string[]) {
  const slugs = headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

export function readPage(name: string) {
  return pageOf(name, readFileSync(join(ROOT, name), "utf8"));
}

function pagesBelow(folder: string) {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md"))
    .map((path) => `${folder}/${path.replaceAll(sep, "/")}`);
}

export const PAGES = [
  ...["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].filter((name) => existsSync(join(ROOT, name))),
  ...["docs", "examples", "client", "test/cases", "test/docs"].flatMap(pagesBelow),
].map(readPage);

/** Every line of code in a page, in a block or in a sentence. */
export function codeLines({ blocks, spans }: Page) {
  return [...blocks.flatMap(({ text }) => text.replace(/\\\n/g, " ").split("\n")), ...spans];
}

/** What `find` gives for each page, after the page's name. */
export function inAllPages(find: (page: Page) => readonly string[]) {
  return PAGES.flatMap((page) => find(page).map((found) => `${page.name}: ${found}`));
}
