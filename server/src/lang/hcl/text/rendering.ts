import { indentationAt, indexAt, lineEnd, lineStart } from "../../../base/lines";
import { linesOf, PieceIndex, sourceOver, stringOf } from "../../../base/pieces";
import { unplacedSource, type Source } from "../../../base/source";
import type { Span, TextChange } from "../../../base/span";
import { skipBlank } from "../../yaml/tree";
import type { HclPiece, HclText } from "./pieces";

const KEY_AND_WORD = /^[ -]*[a-z][\w./-]*: +\w[\w.:/=-]*\s*$/i;

/** The text of a computed string for a parser, with the way from each offset back to its piece. */
export class HclRendering extends PieceIndex<HclPiece> {
  readonly text: string;
  readonly hasHoles: boolean;
  private readonly gaps: readonly number[];

  constructor(
    written: HclText,
    private readonly fallback: Span,
  ) {
    const pieces = written.some(({ hole }) => hole) ? linesOf(written).flatMap(withGaps) : written;
    super(pieces, ({ at }) => at);
    this.text = stringOf(pieces);
    this.hasHoles = pieces.some(({ hole }) => hole);
    this.gaps = this.placed.flatMap(({ piece, start }) => (piece.hole === "gap" ? start : []));
  }

  get source(): Source {
    return unplacedSource(this.text);
  }

  override locate(start: number, end: number): Span {
    return super.locate(start, end) ?? this.fallback;
  }

  /** Undefined unless the range is one stretch of written text. */
  change(start: number, end: number, text: string): TextChange | undefined {
    return sourceOver(this, this.fallback).change(start, end, text);
  }

  /**
   * Whether what is unknown may be the cause of a syntax error here: a word in this line or the last that is not just
   * a key's value, or whole lines between the last key at the margin and the next line. An alias may have its anchor
   * in any lines above.
   */
  mayHide(offset: number): boolean {
    const { text } = this;
    const [above, end] = [lineStart(text, Math.max(0, lineStart(text, offset) - 1)), lineEnd(text, offset)];
    const section = [...text.slice(0, above).matchAll(/^[\w-]+:/gm)].at(-1)?.index ?? 0;
    const hasWord = this.between(above, end).some(({ piece, start }) => piece.hole && !isWholeValue(text, start));
    return hasWord || this.hasGap(text[offset] === "*" ? 0 : section, skipBlank(text, end));
  }

  /** Whether unknown text may stand in this range, or at either end of it. */
  hasGap(start: number, end: number): boolean {
    const last = this.gaps[indexAt(this.gaps, end)];
    return last !== undefined && start <= last && last <= end;
  }
}

/** A word after a key may be empty, or open a block, if lines are indented below it. */
function isWholeValue(text: string, offset: number): boolean {
  const end = lineEnd(text, offset);
  const isLast = indentationAt(text, skipBlank(text, end)).length <= indentationAt(text, offset).length;
  return isLast && KEY_AND_WORD.test(text.slice(lineStart(text, offset), end));
}

/** What is unknown and has a line to itself may be any number of lines. */
function withGaps(line: HclText): HclText {
  const isBare = line.every(({ text, hole }) => hole !== undefined || text.trim() === "");
  return isBare ? line.map((piece) => (piece.hole === "word" ? { ...piece, text: "", hole: "gap" } : piece)) : line;
}
