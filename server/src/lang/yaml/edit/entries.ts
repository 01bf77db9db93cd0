// The splices that set a value, and that add and remove fields and entries, in block and in flow style.
import type { Data } from "../../../base/edit";
import { indentationAt, lineEnd, lineStart, nextLine, startsLine } from "../../../base/lines";
import type { Splice, Splices } from "../../../base/span";
import { isBlockCollection, isCollection, type YamlDocument, type YamlEntry, type YamlNode } from "../tree";
import { additionsOf, blockOf, printFlow, printString, shift, type Additions } from "./print";

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

export function setValue(document: YamlDocument, node: YamlNode, data: Data): Splices {
  if (isCollection(node) && node.entries.some(({ value }) => document.holdsAliased(value))) return undefined;
  const additions = additionsOf(data, document);
  const wasFlow = isCollection(node) && node.flow && node.entries.length > 0;
  if (additions.entries.length > 0 && !wasFlow) return fill(document, node, additions);
  const style = node.kind === "scalar" ? node.style : undefined;
  const text = typeof data === "string" ? printString(data, document.layout, style) : printFlow(data, document.layout);
  return setInline(document, node, text);
}

/** Replaces a value with one line of text. */
export function setInline(document: YamlDocument, node: YamlNode, text: string): Splices {
  const { holder } = node;
  if (node.tag !== undefined) {
    // The tag would force its type on the new value, so it goes too.
    if (node.anchored || holder?.indicatorEnd === undefined) return undefined;
    return [{ start: holder.indicatorEnd, end: node.end, text: ` ${text}` }];
  }
  if (node.kind === "scalar" && node.style === "plain" && node.text === "")
    return [insertion(node.end, holder?.key && holder.indicatorEnd === undefined ? `: ${text}` : ` ${text}`)];
  if (!isBlockCollection(node) || holder?.indicatorEnd === undefined || !startsLine(document.text, node.start)) {
    return [{ start: node.start, end: node.end, text }];
  }
  const [, anchor = ""] = /^(\s+&\S+)?/.exec(document.text.slice(holder.indicatorEnd, node.start)) ?? [];
  return [insertion(holder.indicatorEnd + anchor.length, ` ${text}`), wholeLines(document, node.start, node.end)];
}

/** Replaces a scalar or an empty collection with a collection of these entries. */
function fill(document: YamlDocument, node: YamlNode, { kind, entries }: Additions): Splices {
  const { holder } = node;
  if (holder?.indicatorEnd === undefined || holder.parent.flow || node.anchored) {
    const flow = entries.map((entry) => entry.flow).join(", ");
    return setInline(document, node, kind === "list" ? `[${flow}]` : `{${flow}}`);
  }
  const column = document.column(holder.start);
  const old = { start: holder.indicatorEnd, end: node.end };
  if (!holder.key) return [{ ...old, text: ` ${shift(blockOf(entries), column + 2)}` }];
  const indent = column + (kind === "list" ? document.layout.dash : document.layout.step);
  return [{ ...old, text: "" }, insertion(lineEnd(document.text, node.end), shift(`\n${blockOf(entries)}`, indent))];
}

/** Adds entries at the end of a collection, or in place of a null. */
export function addYamlEntries(document: YamlDocument, node: YamlNode, { kind, entries }: Additions): Splices {
  const isNull = node.kind === "scalar" && node.style === "plain" && /^(~|null|)$/i.test(node.text);
  if (!isNull && node.kind !== kind) return undefined;
  const last = isCollection(node) ? node.entries.at(-1) : undefined;
  if (!last) return fill(document, node, { kind, entries });
  if (!last.parent.flow) {
    return [insertion(lineEnd(document.text, last.end), shift(`\n${blockOf(entries)}`, document.column(last.start)))];
  }
  return [insertion(last.end, entries.map(({ flow }) => flowSeparator(document, last) + flow).join(""))];
}

/** The separator to put beside this entry of a flow collection. */
export function flowSeparator({ text }: YamlDocument, entry: YamlEntry): string {
  return startsLine(text, entry.start) ? `,\n${indentationAt(text, entry.start)}` : ", ";
}

export function removeYamlEntry(document: YamlDocument, entry: YamlEntry): Splices {
  if (document.holdsAliased(entry.value)) return undefined;
  const { parent, index, start, end } = entry;
  const [previous, next] = [parent.entries[index - 1], parent.entries[index + 1]];
  if (!previous && !next) return setInline(document, parent, parent.kind === "list" ? "[]" : "{}");
  if (!parent.flow && startsLine(document.text, start)) return [wholeLines(document, start, end)];
  if (next) return [{ start, end: next.start, text: "" }];
  return previous && [{ start: previous.end, end, text: "" }];
}

/** Deletes lines with the line break above them, not the one below, so that a file with no final newline stays so. */
function wholeLines({ text }: YamlDocument, start: number, end: number): Splice {
  const first = lineStart(text, start);
  if (first === 0) return { start: 0, end: nextLine(text, end), text: "" };
  return { start: text[first - 2] === "\r" ? first - 2 : first - 1, end: lineEnd(text, end), text: "" };
}
