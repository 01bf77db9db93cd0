// The scalars that the fast path reads by pattern. Each pattern takes only what is beyond doubt.
import type { ScalarNode } from "./tree";

export const PLAIN_START = String.raw`(?:[\w/.$<(~+=]|-(?=[\w-]))`;
/** The rest of a plain scalar's line. It ends at ": " or " #". A word is never split, or a failure would try every split. */
export const PLAIN_REST = String.raw`(?:[^\s:]+(?![^\s:])|:(?=\S)| +(?=[^\s#:])){0,200}`;
/** On one line, and with no escape that JSON lacks. */
export const QUOTED = String.raw`"[^"\\\r\n]*"|"[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*){1,2000}"|'[^'\r\n]*'`;

/** `|` or `|-`, and the indentation of a first line that is not blank. */
const LITERAL_HEADER = /\|(-?)\n( +)(?=\S)/y;

/** For text that `QUOTED` or a plain pattern has matched. */
export function scalarAt(text: string, start: number, end: number): ScalarNode {
  const first = text[start];
  if (first !== '"' && first !== "'") return scalarNode(start, end, "plain", text.slice(start, end));
  const inner = text.slice(start + 1, end - 1);
  if (first === "'") return scalarNode(start, end, "single", inner);
  return scalarNode(
    start,
    end,
    "double",
    inner.includes("\\") ? (JSON.parse(text.slice(start, end)) as string) : inner,
  );
}

export function scalarNode(start: number, end: number, style: ScalarNode["style"], text: string): ScalarNode {
  return { kind: "scalar", start, end, tag: undefined, anchored: false, style, text };
}

/** A literal block whose entry starts in this column, and the offset of the line after it. */
export function literalAt(text: string, start: number, column: number): { node: ScalarNode; next: number } | undefined {
  LITERAL_HEADER.lastIndex = start;
  const [header = "", strips, indent = ""] = LITERAL_HEADER.exec(text) ?? [];
  if (indent.length <= column) return undefined;
  const lines: string[] = [];
  let [next, end, filled] = [start + header.length - indent.length, start, 0];
  while (next < text.length) {
    const newline = text.indexOf("\n", next);
    const line = text.slice(next, newline < 0 ? text.length : newline);
    const isInside = line.startsWith(indent);
    if (!isInside && !/^ *$/.test(line)) break;
    if (newline < 0 || line.includes("\r")) return undefined;
    lines.push(line.slice(indent.length));
    if (/[^ \t]/.test(line)) [end, filled] = [next + line.length, lines.length];
    next = newline + 1;
  }
  // The library has rules of its own for white space at the end, and for tabs below.
  if (/[ \t]/.test(text[end - 1] ?? "") || lines.slice(filled).some((line) => line !== "")) return undefined;
  if (/^ *[\t\r]/.test(text.slice(next, next + indent.length))) return undefined;
  return { node: scalarNode(start, end, "literal", lines.slice(0, filled).join("\n") + (strips ? "" : "\n")), next };
}
