// Helpers for YAML that a template has printed, shared by Helm and Terraform.
import type { TextPiece } from "./pieces";
import type { Related, Span } from "./span";
import type { Origin, Scalar } from "./value";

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
