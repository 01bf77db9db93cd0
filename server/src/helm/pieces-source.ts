import { indexAt } from "../values/lines";
import type { Source } from "../values/source";
import type { Span } from "../values/span";
import { type Piece, spanOf, stringOf, type Text } from "./text";

export interface Placed {
  readonly piece: Piece;
  readonly start: number;
}

/** Finds pieces by their offset in the whole text. */
export class PieceIndex {
  private readonly starts: number[] = [];

  constructor(private readonly pieces: Text) {
    let offset = 0;
    for (const { text } of pieces) {
      this.starts.push(offset);
      offset += text.length;
    }
  }

  /** The pieces that have text in this range. For an empty range, the one that ends or goes on there. */
  between(start: number, end: number): Placed[] {
    const placed: Placed[] = [];
    const from = start === end ? start - 1 : start;
    for (let index = indexAt(this.starts, from); (this.starts[index] ?? end) < end; index++) {
      const [piece, at = 0] = [this.pieces[index], this.starts[index]];
      if (piece && piece.text !== "" && at + piece.text.length > from) placed.push({ piece, start: at });
    }
    return placed;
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
    const spans = this.between(start, end).flatMap(({ piece, start: at }) => {
      const span = spanOf(piece, Math.max(0, start - at), Math.min(piece.text.length, end - at));
      return span ?? piece.of?.written?.origin.span ?? [];
    });
    const [first, last] = [spans[0], spans.at(-1)];
    return first && last?.file === first.file && last.end > first.end ? { ...first, end: last.end } : first;
  }
}

/** Computed text as a source. It can be changed only where the change lies within one stretch of written text. */
export function sourceOver(pieces: Text, fallback: Span, index = new PieceIndex(pieces)): Source {
  return {
    text: stringOf(pieces),
    locate: (start, end) => index.locate(start, end) ?? fallback,
    change(start, end, text) {
      const stretch = index.between(start, end);
      const [first] = stretch;
      if (!first?.piece.written || !isOneStretch(stretch)) return undefined;
      const shift = first.piece.written.offset - first.start;
      return first.piece.written.source.change(start + shift, end + shift, text);
    },
  };
}

/** Whether these pieces are written just so, one after the other. */
export function isOneStretch(placed: readonly Placed[]): boolean {
  const [first] = placed;
  const shiftOf = ({ piece, start }: Placed): number => (piece.written?.offset ?? NaN) - start;
  return placed.every(
    (each) => first && each.piece.written?.source === first.piece.written?.source && shiftOf(each) === shiftOf(first),
  );
}
