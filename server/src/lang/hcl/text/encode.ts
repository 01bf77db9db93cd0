// What `yamlencode` and `jsonencode` print, with each token tied to its value.
import { unicodeEscape } from "../../../base/display";
import type { Span } from "../../../base/span";
import type { Field, Value } from "../../../base/value";
import { isPlaceholder } from "../evaluate/placeholders";
import { asText, sortedFields } from "../evaluate/values";
import { WORD, type HclPiece, type HclText } from "./pieces";

export interface Encoded {
  readonly pieces: HclText;
  /** If not, the pieces mean what Terraform's text means, but may be spelt otherwise or leave out what is unknown. */
  readonly isExact: boolean;
}

/** Past this column Terraform folds a string at a space. */
const FOLD_COLUMN = 80;
/** A longer key is written with `?`. */
const LONGEST_KEY = 120;

/** `spend` is told the length of each token. */
export function encode(value: Value, format: "yaml" | "json", at: Span, spend: (length: number) => void): Encoded {
  const pieces: HclPiece[] = [{ text: "", at, dump: { format, value, padding: 0 } }];
  let isExact = true;
  let column = 0;

  const put = (text: string, from?: Partial<HclPiece>): void => {
    spend(text.length);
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
  const scalar = (of: Value): void => {
    const text = of.kind !== "scalar" ? undefined : of.type === "null" ? "null" : asText(of);
    if (of.kind === "scalar" && text !== undefined && !isPlaceholder(of)) {
      put(of.type === "string" ? quoted(text) : text, { of });
      return;
    }
    isExact = false;
    put(WORD, { of, hole: "word" });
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
  const open = (of: Value & { readonly partial?: boolean }): void => {
    isExact &&= !of.partial;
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
  return { pieces, isExact };
}

function itemsOf(value: Value): { readonly field?: Field; readonly value: Value }[] {
  if (value.kind === "map") return sortedFields(value).map((field) => ({ field, value: field.value }));
  return value.kind === "list" ? value.items.map((item) => ({ value: item })) : [];
}
