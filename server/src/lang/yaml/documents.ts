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
