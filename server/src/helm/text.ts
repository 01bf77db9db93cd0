import type { Source } from "../values/source";
import type { Span } from "../values/span";
import type { Datum } from "./datum";
import type { InputPath } from "./input-path";
import type { Action } from "./template";

/** A string, cut where its origin changes. */
export type Text = readonly Piece[];

export interface Piece {
  readonly text: string;
  /** Where this very text is written. */
  readonly written?: { readonly source: Source; readonly offset: number };
  /** The value whose text this is, or is part of. An unknown one has no text. */
  readonly of?: Datum;
  /** Set if toYaml or toJson wrote it, which keep a value's type. `key` is the name of the field that holds `of`. */
  readonly dumped?: "scalar" | "key" | "collection";
  /** The action that printed it, and the ones that printed that. */
  readonly via?: Step;
}

export interface Step {
  readonly action: Action;
  readonly guard?: Guard;
  readonly inner?: Step;
}

/** An `if`, `with` or `range` whose first branch was being run. */
export interface Guard {
  readonly action: Action;
  /** The inputs that it tested, and found not to be empty. */
  readonly filled: readonly InputPath[];
  readonly outer?: Guard;
}

export function plain(text: string): Text {
  return [{ text }];
}

export function writtenIn(source: Source): Text {
  return [{ text: source.text, written: { source, offset: 0 } }];
}

export function stringOf(text: Text): string {
  return text.length === 1 ? (text[0]?.text ?? "") : text.map((piece) => piece.text).join("");
}

export function isKnown(text: Text): boolean {
  return text.every(({ of }) => of?.kind !== "unknown");
}

export function cut(piece: Piece, from: number, to = piece.text.length): Piece {
  if (from === 0 && to === piece.text.length) return piece;
  const written = piece.written && { ...piece.written, offset: piece.written.offset + from };
  return { ...piece, text: piece.text.slice(from, to), written };
}

/** Pieces with no text count as inside if they lie at either end. */
export function slice(text: Text, from: number, to: number): Text {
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

/** Each line but the first starts with its line break, which a template's text most often has in the same piece. */
export function linesOf(text: Text): Piece[][] {
  let line: Piece[] = [];
  const lines = [line];
  for (const piece of text) {
    let from = 0;
    for (let at = piece.text.indexOf("\n"); at >= 0; at = piece.text.indexOf("\n", at + 1)) {
      const start = piece.text[at - 1] === "\r" ? at - 1 : at;
      if (start > from) line.push(cut(piece, from, start));
      lines.push((line = []));
      from = start;
    }
    line.push(cut(piece, from));
  }
  return lines;
}

export function indent(text: Text, width: number): Text {
  const padding = { text: " ".repeat(width) };
  return linesOf(text).flatMap(([first, ...rest], index) => {
    if (!first || index === 0) return first ? [padding, first, ...rest] : [padding];
    const afterBreak = first.text.indexOf("\n") + 1;
    const remainder = afterBreak < first.text.length ? [cut(first, afterBreak)] : [];
    return [cut(first, 0, afterBreak), padding, ...remainder, ...rest];
  });
}

/** Trimming stops at an unknown piece, as if that began and ended with a letter. */
export function trim(text: Text): Text {
  const isSolid = ({ text, of }: Piece): boolean =>
    /\S/.test(text) || of?.kind === "unknown" || of?.kind === "list" || of?.kind === "map";
  const pieces = text.slice(Math.max(0, text.findIndex(isSolid)), text.findLastIndex(isSolid) + 1);
  return pieces.map((piece, index) => {
    const from = index === 0 ? piece.text.length - piece.text.trimStart().length : 0;
    return cut(piece, from, index === pieces.length - 1 ? piece.text.trimEnd().length : piece.text.length);
  });
}

/** The actions that printed a piece, the innermost first. */
export function actionsOf({ via }: Piece): Action[] {
  const actions: Action[] = [];
  for (let step = via; step; step = step.inner) actions.unshift(step.action);
  return actions;
}

/** The guards around the action that first printed a piece, the innermost first. */
export function guardsOf({ via }: Piece): Guard[] {
  let step = via;
  while (step?.inner) step = step.inner;
  const guards: Guard[] = [];
  for (let guard = step?.guard; guard; guard = guard.outer) guards.push(guard);
  return guards;
}

/** Where part of a piece is written, or failing that the action that printed it. */
export function spanOf(piece: Piece, from = 0, to = piece.text.length): Span | undefined {
  const { written } = piece;
  return written ? written.source.locate(written.offset + from, written.offset + to) : actionsOf(piece)[0]?.span;
}
