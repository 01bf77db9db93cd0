// What `yamlencode` and `jsonencode` print, with each token tied to its value.
import { unicodeEscape } from "../../../base/display";
import { stringOf } from "../../../base/pieces";
import { isNull, isPartial, isString, type Field, type Scalar, type Unknown, type Value } from "../../../base/value";
import type { CallSite } from "../evaluate/functions/arguments";
import { isPlaceholder } from "../evaluate/placeholders";
import { asText, byName, string, unknown } from "../evaluate/values";
import { withPieces, WORD, type HclPiece } from "./pieces";

/** Past this column Terraform folds a string at a space. */
const FOLD_COLUMN = 80;
/** A longer key is written with `?`. */
const LONGEST_KEY = 120;

/** The string is unknown where the pieces mean what Terraform's text does, but may be spelt otherwise or lack parts. */
export function encode(value: Value, format: "yaml" | "json", { origin, reserve }: CallSite): Value {
  const at = origin.span;
  const pieces: HclPiece[] = [{ text: "", at, dump: { format, value, padding: 0 } }];
  let isExact = true as boolean;
  let column = 0;

  const put = (text: string, from?: Partial<HclPiece>): void => {
    reserve(1, text.length);
    pieces.push({ text, at, isEncoded: true, ...from });
    column = text.startsWith("\n") ? text.length - 1 : column + text.length;
  };
  const quoted = (text: string): string => {
    const plain = JSON.stringify(text);
    if (format === "json") return plain.replace(/[<>&\u2028\u2029]/g, unicodeEscape);
    isExact &&= /^[ -~]*$/.test(text) && !(text.includes(" ") && column + plain.length > FOLD_COLUMN);
    return plain;
  };
  const key = (field: Field): void => {
    isExact &&= field.name.length <= LONGEST_KEY;
    put(quoted(field.name), { field });
    put(":");
  };
  const scalar = (of: Scalar | Unknown): void => {
    const text = isPlaceholder(of) ? undefined : isNull(of) ? "null" : asText(of);
    isExact &&= text !== undefined;
    if (text === undefined) put(WORD, { of, hole: "word" });
    else put(isString(of) ? quoted(text) : text, { of });
  };
  const flow = (of: Value): void => {
    if (of.kind !== "list" && of.kind !== "map") {
      scalar(of);
      return;
    }
    open(of);
    put(of.kind === "list" ? "[" : "{");
    itemsOf(of).forEach(({ field, value: item }, index) => {
      if (index > 0) put(",");
      if (field) key(field);
      flow(item);
    });
    put(of.kind === "list" ? "]" : "}");
  };
  const open = (of: Value): void => {
    isExact &&= !isPartial(of);
    put("", { of });
  };
  /** Starts where the first entry goes. */
  const block = (of: Value, indentation: number): void => {
    const items = itemsOf(of);
    if (items.length === 0) {
      flow(of);
      return;
    }
    open(of);
    items.forEach(({ field, value: item }, index) => {
      if (index > 0) put(`\n${" ".repeat(indentation)}`);
      if (field) key(field);
      const inner = field && item.kind === "list" ? indentation : indentation + 2;
      put(!field ? "- " : itemsOf(item).length > 0 ? `\n${" ".repeat(inner)}` : " ");
      block(item, inner);
    });
  };

  if (format === "json") flow(value);
  else {
    block(value, 0);
    // A bare scalar could go on in the next line, so Terraform marks the end of its document.
    const isBare = value.kind === "scalar" && value.type !== "string" && !pieces.some(({ hole }) => hole);
    put(isBare ? "\n...\n" : "\n");
  }
  return withPieces(isExact ? string(stringOf(pieces), origin) : unknown(origin), pieces);
}

function itemsOf(value: Value): { readonly field?: Field; readonly value: Value }[] {
  if (value.kind === "map") return byName(value.fields).map((field) => ({ field, value: field.value }));
  return value.kind === "list" ? value.items.map((item) => ({ value: item })) : [];
}
