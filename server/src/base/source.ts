import type { Span, TextChange } from "./span";

/**
 * Text to parse, with the way back to the file that it came from. Languages nest (a patch in a kustomization,
 * the output of a template), so a parser works in its own offsets and lets the source translate them.
 */
export interface Source {
  readonly text: string;
  readonly locate: (start: number, end: number) => Span;
  /** The change in the file that replaces this range with `text`, whose lines end in "\n"; undefined if none does. */
  readonly change: (start: number, end: number, text: string) => TextChange | undefined;
}

export function fileSource(file: string, text: string): Source {
  const newline = newlineOf(text);
  return {
    text,
    locate: (start, end) => ({ file, start, end }),
    change: (start, end, inserted) => ({ file, start, end, text: inserted.replace(/\r?\n/g, newline) }),
  };
}

export function sliceSource(source: Source, from: number, to: number): Source {
  return {
    text: source.text.slice(from, to),
    locate: (start, end) => source.locate(from + start, from + end),
    change: (start, end, text) => source.change(from + start, from + end, text),
  };
}

/** Text that cannot be traced character by character: all of it lies at one place, and none can be edited. */
export function opaqueSource(text: string, at: Span): Source {
  return { text, locate: () => at, change: () => undefined };
}

/** Computed text, whose spans are in no file. They stay offsets into it until they are traced. */
export function unplacedSource(text: string, change: Source["change"] = () => undefined): Source {
  return { text, locate: (start, end) => ({ file: "", start, end }), change };
}

export function newlineOf(text: string): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}
