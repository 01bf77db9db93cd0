import type { Span } from "../base/span";

/** Takes the difference between two texts for one replacement. A span whose start was replaced is gone. */
export function mover(file: string, before: string, after: string): (span: Span) => Span | undefined {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [replacedEnd, growth] = [before.length - tail, after.length - before.length];
  return (span) => {
    if (span.file !== file || span.end <= head) return span;
    if (span.start >= replacedEnd) return { file, start: span.start + growth, end: span.end + growth };
    return span.start < head ? { ...span, end: span.end >= replacedEnd ? span.end + growth : head } : undefined;
  };
}
