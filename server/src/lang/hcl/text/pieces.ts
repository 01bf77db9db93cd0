// A string that may be a document keeps the pieces that it was put together from, even if some of them are unknown.
import { cut, linesOf } from "../../../base/pieces";
import type { StringPiece } from "../../../base/string-content";
import { causeIn, isString, type Cause, type Field, type Value } from "../../../base/value";
import { isPlaceholder } from "../evaluate/placeholders";
import type { Expression } from "../syntax/ast";

export type HclText = readonly HclPiece[];

export interface HclPiece extends StringPiece {
  /** The line of a template that it is cut from. */
  readonly literal?: Expression;
  /** The interpolations that printed it, the innermost first. */
  readonly printedBy?: readonly Expression[];
  /** The field whose name an encoder wrote here. */
  readonly field?: Field;
  /** An encoder wrote it, and so kept its type. */
  readonly isEncoded?: boolean;
  /** Set on an empty piece at the start of an encoder's output. */
  readonly dump?: Dump;
  /** For a hole, why its text is unknown. */
  readonly cause?: Cause;
}

/** The call of `yamlencode` or `jsonencode` that some text comes from. */
export interface Dump {
  /** `none` is for a collection that is interpolated as it is, which Terraform refuses. */
  readonly format: "yaml" | "json" | "none";
  readonly value: Value;
  /** What `indent` has put before each line but the first. */
  readonly padding: number;
}

/** Stands for an unknown word. It parses as a scalar, and as a key, in YAML, JSON and TOML. */
export const WORD = "0";

export function withPieces<T extends Value>(value: T, pieces: HclText): T {
  return { ...value, pieces };
}

export function hasPieces(value: Value): value is Value & { readonly pieces: HclText } {
  return "pieces" in value;
}

/** Whether a string that is partly unknown is sure not to be empty. */
export function hasKnownText(value: Value): boolean {
  return hasPieces(value) && value.pieces.some(({ text, hole }) => !hole && text !== "");
}

/** For a string, or for an unknown value that may be one. */
export function piecesOf(value: Value): HclText {
  if (hasPieces(value)) return value.pieces;
  const at = value.origin.span;
  return isString(value) && !isPlaceholder(value)
    ? [{ text: value.text, at }]
    : [{ text: WORD, at, hole: "word", cause: causeIn(value) }];
}

/** Terraform's `indent`, which leaves the first line alone. */
export function indentPieces(text: HclText, width: number): HclText {
  const padded = text.map((piece) =>
    piece.dump ? { ...piece, dump: { ...piece.dump, padding: piece.dump.padding + width } } : piece,
  );
  return linesOf(padded).flatMap(([first, ...rest], index) => {
    if (!first || index === 0) return first ? [first, ...rest] : [];
    const afterBreak = first.text.indexOf("\n") + 1;
    return [cut(first, 0, afterBreak), { text: " ".repeat(width), at: first.at }, cut(first, afterBreak), ...rest];
  });
}

/** Where the run of such characters that ends at `from` begins. */
export function endBefore(whole: string, character: RegExp, from = whole.length): number {
  let end = from;
  while (end > 0 && character.test(whole.charAt(end - 1))) end--;
  return end;
}
