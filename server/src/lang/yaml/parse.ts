import { TOO_DEEP } from "../../base/limits";
import { ParseAbort, TreeBuilder } from "./builder";
import { failureOf, parseLeniently } from "./lenient";
import { readFastPath } from "./fast-path";
import type { ParseFailure, Tree } from "./tree";

/** Parses one document. */
export function parseTree(text: string): Tree | ParseFailure {
  return catchingFailure(() => {
    const builder = new TreeBuilder(text);
    const root = readFastPath(builder);
    return root ? { root, aliases: builder.aliases } : parseWhole(text);
  });
}

/** The same with no short cut. */
export function parseWhole(written: string): Tree | ParseFailure {
  return catchingFailure(() => {
    const { document, text, error } = parseLeniently(written);
    if (error) return failureOf(error, text);
    const builder = new TreeBuilder(text);
    return { root: builder.node(document.contents, 0, 1), aliases: builder.aliases };
  });
}

function catchingFailure(parse: () => Tree | ParseFailure): Tree | ParseFailure {
  try {
    return parse();
  } catch (error) {
    if (error instanceof ParseAbort) return error.result;
    if (error instanceof RangeError) return { failure: "limit", message: TOO_DEEP, offset: 0 };
    throw error;
  }
}

import type { Range } from "../../base/span";

/** Where each document of a stream lies. No scalar may hold a `---` line, so this needs no parse. */
export function splitDocuments(text: string): Range[] {
  const ranges: Range[] = [];
  let start = 0;
  // With a line break in front, the match is where the marker is in the text. A pattern that starts so is found quickly.
  for (const marker of `\n${text}`.matchAll(/\n(?:---|\.\.\.)(?=\s|$)/g)) {
    // Directives stand above the marker of their document, and say nothing that matters here.
    if (!/^(\s*#.*\r?\n)*\s*%(YAML|TAG) /.test(text.slice(start, Math.min(marker.index, start + 2000)))) {
      ranges.push({ start, end: marker.index });
    }
    start = marker.index + "---".length;
  }
  return [...ranges, { start, end: text.length }].filter((range) => range.end > range.start);
}
