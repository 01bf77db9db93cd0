import type { Range } from "../values/span";

/** Where each document of a stream lies. No scalar may hold a `---` line, so this needs no parse. */
export function splitDocuments(text: string): Range[] {
  const ranges: Range[] = [];
  let start = 0;
  for (const marker of text.matchAll(/(?<=^|\n)(?:---|\.\.\.)(?=\s|$)/g)) {
    // Directives stand above the marker of their document, and say nothing that matters here.
    if (!/^(\s*#.*\r?\n)*\s*%(YAML|TAG) /.test(text.slice(start, Math.min(marker.index, start + 2000)))) {
      ranges.push({ start, end: marker.index });
    }
    start = marker.index + marker[0].length;
  }
  return [...ranges, { start, end: text.length }].filter((range) => range.end > range.start);
}
