// Prints data as HCL, in the layout of `terraform fmt`.
import { allDefined } from "../../../base/collections";
import { unicodeEscape } from "../../../base/display";
import { isDataList, isDataMap, type Data } from "../../../base/edit";
import { align } from "./alignment";

const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  '"': '\\"',
  "\\": "\\\\",
  "${": "$${",
  "%{": "%%{",
};

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_][\w-]*$/.test(name);
}

export function printHclString(text: string): string {
  const escape = (found: string): string => ESCAPES[found] ?? unicodeEscape(found);
  return `"${text.replace(/["\\]|[$%]\{|\p{Cc}/gu, escape)}"`;
}

/** A first key `for` would open a loop. */
export function printKey(name: string): string {
  return isIdentifier(name) && name !== "for" ? name : printHclString(name);
}

/** An object takes one line, and a list of objects one for each. Lines after the first are not indented yet. */
export function printData(data: Data): string {
  if (typeof data === "string") return printHclString(data);
  if (isDataList(data)) {
    const items = data.map((item) => ({ text: printData(item) }));
    return printCollection("tuple", items, data.some(isDataMap));
  }
  if (!isDataMap(data)) return String(data);
  const properties = Object.entries(data).map(([name, value]) => ({ text: `${printKey(name)} = ${printData(value)}` }));
  return printCollection("object", properties);
}

/** Undefined for data that no block can hold. */
export function printBlock(header: string, data: Data): string | undefined {
  if (!isDataMap(data) || !Object.keys(data).every(isIdentifier)) return undefined;
  const attributes = Object.entries(data).map(([name, value]) => `${name} = ${printData(value)}`);
  return enclose(`${header} {`, attributes, "}");
}

export function printBlocks(type: string, entries: readonly Data[]): readonly string[] | undefined {
  return allDefined(entries.map((entry) => printBlock(type, entry)));
}

/** The text of an item or property, and the comment that follows it on its line. */
export interface PrintedItem {
  readonly text: string;
  readonly comment?: string;
}

export function printItem({ text, comment }: PrintedItem, separator: string): string {
  return comment === undefined ? text + separator : `${text}${separator} ${comment}`;
}

export function fitsOneLine({ text, comment }: PrintedItem): boolean {
  return comment === undefined && !text.includes("\n");
}

export function printCollection(kind: "tuple" | "object", items: readonly PrintedItem[], ownLines = false): string {
  if (ownLines || !items.every(fitsOneLine)) {
    const lines = items.map((item) => printItem(item, kind === "tuple" ? "," : ""));
    return kind === "tuple" ? enclose("[", lines, "]") : enclose("{", lines, "}");
  }
  const joined = items.map(({ text }) => text).join(", ");
  return kind === "tuple" ? `[${joined}]` : joined ? `{ ${joined} }` : "{}";
}

/** Puts each item on its own line, one level in. */
export function enclose(open: string, items: readonly string[], close: string): string {
  if (items.length === 0) return open + close;
  return align(`${open}\n  ${indentLines(items.join("\n"), "  ")}\n${close}`);
}

/** Indents every line but the first, which continues a line that is indented already. */
export function indentLines(text: string, indentation: string): string {
  return text.replace(/\n(?!\r?\n)/g, `\n${indentation}`);
}
