// The splices that set a value, and that add and remove fields and entries, in block and in flow style.
import { isDataList, type Data } from "../../base/edit";
import { indentationAt, lineEnd, lineStart, nextLine, startsLine } from "../../base/lines";
import type { Splice } from "../../base/span";
import type { Page } from "./page";
import { blockOf, fragmentsOf, printFlow, printString, shift, type Fragment } from "./print";
import { isBlank, isBlockCollection, isCollection, type Collection, type YamlEntry, type YamlNode } from "./tree";

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

export function setValue(page: Page, node: YamlNode, data: Data): Splice[] | undefined {
  if (isCollection(node) && node.members.some(({ value }) => page.holdsAliased(value))) return undefined;
  const fragments = fragmentsOf(data, page.layout);
  const wasFlow = isCollection(node) && node.flow && node.members.length > 0;
  if (fragments.length > 0 && !wasFlow) return fill(page, node, isDataList(data) ? "list" : "map", fragments);
  const style = node.kind === "scalar" ? node.style : undefined;
  const text = typeof data === "string" ? printString(data, page.layout, style) : printFlow(data, page.layout);
  return setInline(page, node, text);
}

export function setInline(page: Page, node: YamlNode, text: string): Splice[] | undefined {
  const { holder } = node;
  if (node.tag !== undefined) {
    // The tag would force its type on the new value, so it goes too.
    if (node.anchored || holder?.lead === undefined) return undefined;
    return [{ start: holder.lead, end: node.end, text: ` ${text}` }];
  }
  if (isBlank(node)) return [insertion(node.end, holder?.key && holder.lead === undefined ? `: ${text}` : ` ${text}`)];
  if (!isBlockCollection(node) || holder?.lead === undefined || !startsLine(page.text, node.start)) {
    return [{ start: node.start, end: node.end, text }];
  }
  const [, anchor = ""] = /^(\s+&\S+)?/.exec(page.text.slice(holder.lead, node.start)) ?? [];
  return [insertion(holder.lead + anchor.length, ` ${text}`), wholeLines(page, node.start, node.end)];
}

/** Replaces a scalar or an empty collection with one that has these members. */
function fill(
  page: Page,
  node: YamlNode,
  kind: Collection["kind"],
  members: readonly Fragment[],
): Splice[] | undefined {
  const { holder } = node;
  if (holder?.lead === undefined || holder.parent.flow || node.anchored) {
    const flow = members.map((member) => member.flow).join(", ");
    return setInline(page, node, kind === "list" ? `[${flow}]` : `{${flow}}`);
  }
  const column = page.column(holder.start);
  const old = { start: holder.lead, end: node.end };
  if (!holder.key) return [{ ...old, text: ` ${shift(blockOf(members), column + 2)}` }];
  const indent = column + (kind === "list" ? page.layout.dash : page.layout.step);
  return [{ ...old, text: "" }, insertion(lineEnd(page.text, node.end), shift(`\n${blockOf(members)}`, indent))];
}

/** Adds members at the end of a collection, or in place of a null. */
export function addYamlEntries(
  page: Page,
  node: YamlNode,
  kind: Collection["kind"],
  members: readonly Fragment[],
): Splice[] | undefined {
  const isNull = node.kind === "scalar" && node.style === "plain" && /^(~|null|)$/i.test(node.text);
  if (!isNull && node.kind !== kind) return undefined;
  const last = isCollection(node) ? node.members.at(-1) : undefined;
  if (!last) return fill(page, node, kind, members);
  if (!last.parent.flow) {
    return [insertion(lineEnd(page.text, last.end), shift(`\n${blockOf(members)}`, page.column(last.start)))];
  }
  return [insertion(last.end, members.map(({ flow }) => flowSeparator(page, last) + flow).join(""))];
}

/** What stands between this member of a flow collection and one beside it. */
export function flowSeparator({ text }: Page, member: YamlEntry): string {
  return startsLine(text, member.start) ? `,\n${indentationAt(text, member.start)}` : ", ";
}

export function removeYamlEntry(page: Page, member: YamlEntry): Splice[] | undefined {
  if (page.holdsAliased(member.value)) return undefined;
  const { parent, index, start, end } = member;
  const [previous, next] = [parent.members[index - 1], parent.members[index + 1]];
  if (!previous && !next) return setInline(page, parent, parent.kind === "list" ? "[]" : "{}");
  if (!parent.flow && startsLine(page.text, start)) return [wholeLines(page, start, end)];
  if (next) return [{ start, end: next.start, text: "" }];
  return previous && [{ start: previous.end, end, text: "" }];
}

/** Takes the line break above and leaves the one below, so that a file with no final newline stays so. */
function wholeLines({ text }: Page, start: number, end: number): Splice {
  const first = lineStart(text, start);
  if (first === 0) return { start: 0, end: nextLine(text, end), text: "" };
  return { start: text[first - 2] === "\r" ? first - 2 : first - 1, end: lineEnd(text, end), text: "" };
}
