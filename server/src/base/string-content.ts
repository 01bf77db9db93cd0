// Points at, or changes, a part of a string value, such as the `b` in `--flag=a,b`.
import { innermost, type Patch } from "./edit";
import { PieceIndex, printedAt, sourceOver, type TextPiece } from "./pieces";
import type { Span } from "./span";
import { isString, withTrail, write, type Origin, type Value } from "./value";

/** One part of a string that a template has put together. */
export interface StringPiece extends TextPiece {
  /** Where to report it if it is computed, and so not `written` anywhere. */
  readonly at: Span;
  /** It stands for unknown text: one "word", or a "gap" of any number of lines. */
  readonly hole?: "word" | "gap";
  /** The value whose whole text this is. A collection's piece is empty, and marks its start. */
  readonly of?: Value;
}

/** Stands for each character of unknown text. */
export const UNKNOWN_CHARACTER = "\uE000";

/** Text that needs no escape in any string of any language. */
const HARMLESS = /^[\w./:=,-]*$/;

/** The text of a string value, with the way from each of its characters back to a file. */
export class StringContent {
  readonly text: string;
  private readonly index: PieceIndex<StringPiece>;

  private constructor(
    private readonly value: Value,
    pieces: readonly StringPiece[],
  ) {
    this.index = new PieceIndex(pieces, ({ at }) => at);
    this.text = pieces.map(({ text, hole }) => (hole ? UNKNOWN_CHARACTER.repeat(text.length) : text)).join("");
  }

  /**
   * The text as it is written, so perhaps with its quotes, escapes and indentation. Undefined for what is no string,
   * or is unknown and has no text.
   */
  static written(value: Value): StringContent | undefined {
    if (!isString(value) && value.kind !== "unknown") return undefined;
    if (hasPieces(value)) return new StringContent(value, value.pieces.map(withGapShown));
    const source = value.origin.syntax && innermost(value.origin.syntax).stringSource?.();
    // A value that was parsed from computed text has spans in no file.
    if (!source?.locate(0, 0).file) return isString(value) ? StringContent.untraced(value, value.text) : undefined;
    return new StringContent(value, [{ text: source.text, at: value.origin.span, written: { source, offset: 0 } }]);
  }

  /** Text whose parts cannot be located, so that each is reported at the whole value. */
  static untraced(value: Value, text: string): StringContent {
    return new StringContent(value, [{ text, at: value.origin.span }]);
  }

  /** The origin of a range of `text`. It has no `syntax`: changes go through `replace`. */
  originOf(start: number, end: number): Origin {
    const { trail = [], span } = this.value.origin;
    const printed = this.printedIn(start, end);
    if (!printed) return { span: this.index.locate(start, end) ?? span, trail };
    const inner = printed.content.originOf(start + printed.shift, end + printed.shift);
    return withTrail(inner, [printedAt(printed.at), ...trail]);
  }

  /** Undefined unless the range is one stretch of written text. */
  replace(start: number, end: number, text: string): Patch | undefined {
    if (!HARMLESS.test(text)) return undefined;
    const printed = this.printedIn(start, end);
    if (printed) {
      const patch = printed.content.replace(start + printed.shift, end + printed.shift, text);
      // Other text may print the same value.
      return patch && { ...patch, risky: true };
    }
    const change = sourceOver(this.index, this.value.origin.span).change(start, end, text);
    // The string's own syntax knows whether it has other users.
    return change && { changes: [change], risky: write(this.value, { op: "set", to: text })?.risky };
  }

  /** The string that an interpolation has printed, if the range lies within it. */
  private printedIn(start: number, end: number): { content: StringContent; shift: number; at: Span } | undefined {
    const [placed, ...others] = this.index.between(start, end);
    if (!placed || others.length > 0 || placed.piece.written || !isString(placed.piece.of)) return undefined;
    const content = StringContent.written(placed.piece.of);
    const offset = content?.text.indexOf(placed.piece.text) ?? -1;
    return content && offset >= 0 ? { content, shift: offset - placed.start, at: placed.piece.at } : undefined;
  }
}

/** A gap has no text of its own. The "%" tells it from a word. */
function withGapShown(piece: StringPiece): StringPiece {
  return piece.hole === "gap" ? { text: `%${UNKNOWN_CHARACTER}${piece.text}`, at: piece.at } : piece;
}

function hasPieces(value: Value): value is Value & { readonly pieces: readonly StringPiece[] } {
  return "pieces" in value;
}
