import { cut, linesOf, type TextPiece } from "../values/pieces";
import type { Source } from "../values/source";
import type { Span } from "../values/span";
import type { Datum } from "./datum";
import type { InputPath } from "./input-path";
import type { Action } from "./template";

/** A string, cut where its origin changes. */
export type Text = readonly Piece[];

export interface Piece extends TextPiece {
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

export function isKnown(text: Text): boolean {
  return text.every(({ of }) => of?.kind !== "unknown");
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

/** Stands for text that is not written anywhere: the action that printed it, or else its value. */
export function placeOf(piece: Piece): Span | undefined {
  return actionsOf(piece)[0]?.span ?? piece.of?.written?.origin.span;
}
