// Splits a stream into documents, and parses each to a syntax tree: by the fast path if it can, else with the library.
import { TOO_DEEP } from "../../base/limits";
import type { Range } from "../../base/span";
import { ParseAbort, TreeBuilder } from "./builder";
import { readFastPath } from "./fast-path";
import { failureOf, parseLeniently } from "./lenient";
import type { Parse } from "./tree";

export function parseTree(written: string, mayUseFastPath = true): Parse {
  try {
    const quick = mayUseFastPath ? readFastPath(written) : undefined;
    if (quick) return quick;
    const { document, text, error } = parseLeniently(written);
    if (error) return failureOf(error, text);
    const builder = new TreeBuilder(text);
    return { root: builder.node(document.contents, 0, 1), aliases: builder.aliases };
  } catch (error) {
    if (error instanceof ParseAbort) return error.result;
    if (error instanceof RangeError) return { failure: "limit", message: TOO_DEEP, offset: 0 };
    throw error;
  }
}

/** The range of each document in a stream. No scalar may hold a `---` line, so this needs no parse. */
export function splitDocuments(text: string): Range[] {
  const ranges: Range[] = [];
  let start = 0;
  // A pattern that starts with a line break is found quickly.
  const markers = Array.from(text.matchAll(/\n(?:---|\.\.\.)(?=\s|$)/g), ({ index }) => index + 1);
  for (const marker of /^(?:---|\.\.\.)(?=\s|$)/.test(text) ? [0, ...markers] : markers) {
    // Directives stand above the marker of their document, and say nothing that matters here.
    if (!/^(\s*#.*\r?\n)*\s*%(YAML|TAG) /.test(text.slice(start, Math.min(marker, start + 2000)))) {
      ranges.push({ start, end: marker });
    }
    start = marker + "---".length;
  }
  return [...ranges, { start, end: text.length }].filter((range) => range.end > range.start);
}
