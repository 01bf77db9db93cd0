// The output of a template, as a list of pieces that each know where they are written. Helm and Terraform add fields.
import { indexAt } from "./lines";
import type { Source } from "./source";
import type { Related, Span } from "./span";
import type { Origin, Scalar } from "./value";

export interface TextPiece {
  readonly text: string;
  /** Where the same characters are written. Absent for computed text. */
  readonly written?: { readonly source: Source; readonly offset: number };
}

export function stringOf(text: readonly TextPiece[]): string {
  let whole = "";
  for (const piece of text) whole += piece.text;
  return whole;
}

export function lengthOf(text: readonly TextPiece[]): number {
  return text.reduce((sum, piece) => sum + piece.text.length, 0);
}

export function cut<Piece extends TextPiece>(piece: Piece, from: number, to = piece.text.length): Piece {
  if (from === 0 && to === piece.text.length) return piece;
  const written = piece.written && { ...piece.written, offset: piece.written.offset + from };
  return { ...piece, text: piece.text.slice(from, to), written };
}

/** Pieces with no text count as inside if they lie at either end. */
export function slice<Piece extends TextPiece>(text: readonly Piece[], from: number, to: number): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  for (const piece of text) {
    const end = start + piece.text.length;
    if (start > to) break;
    const isInside = start === end ? start >= from : start < to && end > from;
    if (isInside) pieces.push(cut(piece, Math.max(0, from - start), Math.min(end, to) - start));
    start = end;
  }
  return pieces;
}

/** Each line but the first starts with its line break, since a template most often has the two in one piece. */
export function linesOf<Piece extends TextPiece>(
  text: readonly Piece[],
  partOf: (piece: Piece, from: number, to: number) => Piece = cut,
): Piece[][] {
  let line: Piece[] = [];
  const lines = [line];
  for (const piece of text) {
    let from = 0;
    for (let at = piece.text.indexOf("\n"); at >= 0; at = piece.text.indexOf("\n", at + 1)) {
      const start = piece.text[at - 1] === "\r" ? at - 1 : at;
      if (start > from) line.push(partOf(piece, from, start));
      lines.push((line = []));
      from = start;
    }
    line.push(partOf(piece, from, piece.text.length));
  }
  return lines;
}

export interface PlacedPiece<Piece> {
  readonly piece: Piece;
  readonly start: number;
}

/** Finds pieces by their offset in the whole text. */
export class PieceIndex<Piece extends TextPiece> {
  private readonly starts: number[] = [];

  /** `placeOf` gives the span of a piece that is not `written`. */
  constructor(
    readonly pieces: readonly Piece[],
    private readonly placeOf: (piece: Piece) => Span | undefined,
  ) {
    let offset = 0;
    for (const { text } of pieces) {
      this.starts.push(offset);
      offset += text.length;
    }
  }

  /** The pieces that have text in this range. For an empty range, the one that ends or goes on there. */
  between(start: number, end: number): PlacedPiece<Piece>[] {
    const placed: PlacedPiece<Piece>[] = [];
    this.find(start, end, (piece, at) => void placed.push({ piece, start: at }));
    return placed;
  }

  /** The first answer that `look` gives for one of those pieces. A map's range may have thousands, so it lists none. */
  find<T>(
    start: number,
    end: number,
    look: (piece: Piece, start: number) => T | undefined,
    fromEnd = false,
  ): T | undefined {
    const { starts, pieces } = this;
    const from = start === end ? start - 1 : start;
    const [first, last] = [indexAt(starts, from), fromEnd ? indexAt(starts, end - 1) : pieces.length - 1];
    for (let index = fromEnd ? last : first; index >= first && index <= last; index += fromEnd ? -1 : 1) {
      const piece = pieces[index];
      const at = starts[index] ?? end;
      if (!piece || at >= end) break;
      const answer = piece.text !== "" && at + piece.text.length > from ? look(piece, at) : undefined;
      if (answer !== undefined) return answer;
    }
    return undefined;
  }

  firstIn(start: number, end: number): Piece | undefined {
    return this.find(start, end, (piece) => piece);
  }

  /** Whether the pieces in this range follow each other in one source, with nothing between them. */
  isOneStretch(start: number, end: number): boolean {
    let source: Source | undefined;
    let shift = 0;
    const isBroken = this.find(start, end, ({ written }, at) => {
      if (!written || (source && (written.source !== source || written.offset - at !== shift))) return true;
      [source, shift] = [written.source, written.offset - at];
      return undefined;
    });
    return !isBroken;
  }

  get placed(): PlacedPiece<Piece>[] {
    return this.pieces.map((piece, index) => ({ piece, start: this.starts[index] ?? 0 }));
  }

  /** The parts of pieces that lie in this range. Unlike `between`, it has those with no text. */
  slice(start: number, end: number): Piece[] {
    const [first, last] = [indexAt(this.starts, start - 1), indexAt(this.starts, end)];
    const from = this.starts[first] ?? 0;
    return slice(this.pieces.slice(first, last + 1), start - from, end - from);
  }

  /** The pieces that begin at this offset, the last first. All but one have no text. */
  startingAt(offset: number): Piece[] {
    const pieces: Piece[] = [];
    for (let index = indexAt(this.starts, offset); this.starts[index] === offset; index--)
      pieces.push(...this.pieces.slice(index, index + 1));
    return pieces;
  }

  /** From the first piece to the last, if they are written in that order in one file; else the first. */
  locate(start: number, end: number): Span | undefined {
    const spanOf = (piece: Piece, at: number): Span | undefined => {
      const { written, text } = piece;
      const shift = (written?.offset ?? 0) - at;
      return (
        written?.source.locate(shift + Math.max(at, start), shift + Math.min(at + text.length, end)) ??
        this.placeOf(piece)
      );
    };
    const first = this.find(start, end, spanOf);
    const last = first && this.find(start, end, spanOf, true);
    return first && last?.file === first.file && last.end > first.end
      ? { file: first.file, start: first.start, end: last.end }
      : first;
  }
}

/** Computed text as a source. It can be changed only where the change lies within one stretch of written text. */
export function sourceOver<Piece extends TextPiece>(index: PieceIndex<Piece>, fallback: Span): Source {
  return {
    text: stringOf(index.pieces),
    locate: (start, end) => index.locate(start, end) ?? fallback,
    change(start, end, text) {
      const [first] = index.between(start, end);
      if (!first?.piece.written || !index.isOneStretch(start, end)) return undefined;
      const shift = first.piece.written.offset - first.start;
      return first.piece.written.source.change(start + shift, end + shift, text);
    },
  };
}

/** A quotation mark of the template's own, and not of a value that it prints. */
export function isQuote({ text, of }: TextPiece & { readonly of?: object }): boolean {
  return !of && /^["']$/.test(text);
}

/** Whether the template may have given a printed value the wrong type: by quoting digits, or by leaving it bare. */
export function isRetyped({ type, text }: Scalar, isQuoted: boolean): boolean {
  return isQuoted ? /^-?\d+$/.test(text) : type !== "string";
}

/** The step of a trail at which a template prints the value. */
export function printedAt(at: Span): Related {
  return { at, message: "Printed here." };
}

/** The trail from where a value is printed back to where it is written. */
export function comesFrom({ span }: Origin): Related[] {
  return [{ at: span, message: "The value comes from here." }];
}
