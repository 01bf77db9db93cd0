/** In UTF-16 offsets. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A stretch of a file. `file` is an absolute path. */
export interface Span extends Range {
  readonly file: string;
}

/** A place that helps to explain a finding. */
export interface Related {
  readonly at: Span;
  readonly message: string;
}

export interface TextChange extends Span {
  readonly text: string;
}

/** New text for a range, in the offsets of the text that is being edited. Its lines end in "\n". */
export interface Splice extends Range {
  readonly text: string;
  /** The text that it replaces is written again elsewhere, so its comments are not lost. */
  readonly moved?: boolean;
}

/** The splices of one edit; undefined where it cannot be written. */
export type Splices = Splice[] | undefined;

/** The span of a finding about a file as a whole. */
export function startOf(file: string): Span {
  return { file, start: 0, end: 0 };
}

export function spanKey({ file, start, end }: Span): string {
  return `${file}:${start}:${end}`;
}

export function encloses(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** `encloses`, for spans that may be in different files. */
export function contains(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && encloses(outer, inner);
}

/** Ranges that only touch do not overlap. */
export function overlap(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The range of `before` that lies between the longest start and end which it shares with `after`. */
export function changedRange(before: string, after: string): Range {
  const shortest = Math.min(before.length, after.length);
  const head = sharedLength(shortest, (from, to) => before.slice(from, to) === after.slice(from, to));
  const fromEnd = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  const tail = sharedLength(shortest - head, (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to));
  return { start: head, end: before.length - tail };
}

/** By halving, since the runtime compares two strings far faster than a loop over their characters does. */
function sharedLength(most: number, isSame: (from: number, to: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (isSame(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The text after changes that do not overlap. */
export function applyChanges(text: string, changes: readonly Splice[]): string {
  let result = "";
  let done = 0;
  for (const change of changes.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, change.start) + change.text;
    done = change.end;
  }
  return result + text.slice(done);
}
