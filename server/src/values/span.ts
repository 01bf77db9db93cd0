/** A stretch of a file, in UTF-16 offsets. `file` is an absolute path. */
export interface Span {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** A place that helps to explain a finding. */
export interface Related {
  readonly at: Span;
  readonly message: string;
}

export interface TextChange extends Span {
  readonly text: string;
}

export function spanKey({ file, start, end }: Span): string {
  return `${file}:${start}:${end}`;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

/** The text after changes that do not overlap. */
export function applyChanges(text: string, changes: readonly TextChange[]): string {
  let result = "";
  let done = 0;
  for (const change of changes.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, change.start) + change.text;
    done = change.end;
  }
  return result + text.slice(done);
}
