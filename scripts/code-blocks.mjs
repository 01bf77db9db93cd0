import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

/** The fenced blocks of one language in a page, so that a check can run the very text that readers copy. */
export function codeBlocks(page, language) {
  return new MarkdownIt()
    .parse(readFileSync(page, "utf8"), {})
    .filter(({ type, info }) => type === "fence" && info === language)
    .map(({ content }) => content);
}
