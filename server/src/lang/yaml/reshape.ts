// The splices that change how values nest. They move the user's own text, so its comments and quotes stay.
import { lineEnd, startsLine } from "../../base/lines";
import type { Splice } from "../../base/span";
import { addYamlEntries, flowSeparator, insertion, removeYamlEntry, setInline } from "./entries";
import type { Page } from "./page";
import { parseTree } from "./parse";
import { blockOf, flowNode, fragmentAt, nest, shift, type Fragment } from "./print";
import { isBlockCollection, isCollection, type Collection, type YamlEntry, type YamlNode } from "./tree";

export function wrap(page: Page, node: YamlNode): Splice[] | undefined {
  if (!isBlockCollection(node)) {
    if (node.anchored || node.tag !== undefined || (node.kind === "scalar" && node.start === node.end))
      return undefined;
    if (node.kind === "scalar") return setInline(page, node, `[${flowNode(page, node)}]`);
    return [insertion(node.start, "["), insertion(node.end, "]")];
  }
  const room = node.holder?.key ? page.column(node.start) - page.column(node.holder.start) : 0;
  if (room >= page.layout.dash + 2) return [{ start: node.start - 2, end: node.start, text: "- " }];
  return [rewrite(node.start, node.end, `- ${shift(page.text.slice(node.start, node.end), 2)}`)];
}

export function unwrap(page: Page, node: YamlNode): Splice[] | undefined {
  const { holder } = node;
  if (node.kind !== "list" || !holder || page.aliased.has(node)) return undefined;
  const [first, ...others] = node.members;
  if (!first) return holder.key ? undefined : removeYamlEntry(page, holder);
  const column = page.column(holder.start);
  if (holder.key) {
    if (others.length > 0) return undefined;
    if (node.flow || first.value.anchored) return setInline(page, node, flowNode(page, first.value));
    const indent = Math.max(page.column(first.start), column + page.layout.step);
    const text = shift(page.text.slice(first.value.start, first.end), indent - page.column(first.value.start));
    return [rewrite(first.start, first.end, " ".repeat(indent - page.column(first.start)) + text)];
  }
  if (!node.flow) {
    const text = shift(page.text.slice(node.start, node.end), column - page.column(node.start));
    return [{ start: holder.start, end: node.start, text: "" }, rewrite(node.start, node.end, text)];
  }
  const entries = node.members.map((member) => fragmentAt(page, member));
  const text = holder.parent.flow
    ? entries.map(({ flow }) => flow).join(flowSeparator(page, holder))
    : shift(blockOf(entries), column);
  return [{ start: holder.start, end: node.end, text }];
}

export function unquote(page: Page, node: YamlNode): Splice[] | undefined {
  if (node.kind !== "scalar" || node.tag !== undefined) return undefined;
  const isBlock = node.style === "literal" || node.style === "folded";
  const bodyStart = lineEnd(page.text, node.start);
  const inner = parseTree(isBlock ? page.text.slice(bodyStart, node.end) : node.text);
  if ("failure" in inner || inner.root.kind !== "list") return undefined;
  if (!inner.root.members.every(({ value }) => value.kind === "map")) return undefined;
  if (!isBlock) return inner.root.flow ? setInline(page, node, node.text.trim().replace(/\s*\n\s*/g, " ")) : undefined;
  const [header = ""] = /^\S+/.exec(page.text.slice(node.start, bodyStart)) ?? [];
  const start = node.anchored ? node.start : (node.holder?.lead ?? node.start);
  return [{ start, end: node.start + header.length, text: "" }];
}

export function move(page: Page, field: YamlEntry, into: YamlNode, path: readonly string[]): Splice[] | undefined {
  const nested = nest(fragmentAt(page, field), path, page.layout);
  if (field.parent !== into) return transfer(page, field, into, "map", [nested]);
  if (into.flow) return [{ start: field.start, end: field.end, text: nested.flow }];
  return [rewrite(field.start, lineEnd(page.text, field.end), shift(nested.block, page.column(field.start)))];
}

export function merge(page: Page, field: YamlEntry, into: YamlNode): Splice[] | undefined {
  const { value } = field;
  if (value.kind !== "list") return undefined;
  if (value.members.length === 0) return removeYamlEntry(page, field);
  const entries = value.members.map((member) => fragmentAt(page, member));
  const splices = transfer(page, field, into, "list", entries);
  // A comment between the entries belongs to none of them, and is left behind.
  const comments = (text: string): number => text.split("#").length;
  const kept = comments(blockOf(entries)) === comments(page.text.slice(field.start, lineEnd(page.text, field.end)));
  return kept ? splices : splices?.map((splice) => ({ ...splice, moved: false }));
}

function transfer(
  page: Page,
  field: YamlEntry,
  into: YamlNode,
  kind: Collection["kind"],
  fragments: readonly Fragment[],
): Splice[] | undefined {
  const passesAnchor = page.tree.aliases.some(
    ({ start, target }) => start >= field.start && start < field.end && target.start >= into.end,
  );
  // A list entry that held nothing else goes too.
  const entry = field.parent.members.length === 1 && !field.parent.holder?.key ? field.parent.holder : undefined;
  const [removal, addition] = [removeYamlEntry(page, entry ?? field), addYamlEntries(page, into, kind, fragments)];
  if (passesAnchor || !removal || !addition) return undefined;
  const wholeLines = !field.parent.flow && startsLine(page.text, field.start);
  const staysBlock = !(isCollection(into) && into.flow && into.members.length > 0) && !into.holder?.parent.flow;
  return [...removal.map((splice) => ({ ...splice, moved: wholeLines && staysBlock })), ...addition];
}

export function join(page: Page, first: YamlEntry, count: number): Splice[] | undefined {
  const others = first.parent.members.slice(first.index + 1, first.index + 1 + count);
  const fits = ({ value }: YamlEntry): boolean =>
    isBlockCollection(value) && !value.anchored && page.column(value.start) === page.column(first.value.start);
  if (!isBlockCollection(first.value) || others.length < count || !others.every(fits)) return undefined;
  return others.map(({ start }) => ({ start, end: start + 1, text: " " }));
}

export function split(page: Page, field: YamlEntry): Splice[] | undefined {
  const entry = field.parent.holder;
  const previous = field.parent.members[field.index - 1];
  if (!entry || entry.key || !previous) return undefined;
  const dashColumn = page.column(entry.start);
  if (field.parent.flow) {
    const between = entry.parent.flow ? flowSeparator(page, entry) : `\n${" ".repeat(dashColumn)}- `;
    return [{ start: previous.end, end: field.start, text: `}${between}{` }];
  }
  const dash = field.start - page.column(field.start) + dashColumn;
  return field.start - dash < 2 ? undefined : [{ start: dash, end: dash + 1, text: "-" }];
}

export function hoist(page: Page, field: YamlEntry): Splice[] | undefined {
  const [first] = field.parent.members;
  const removal = removeYamlEntry(page, field);
  if (!first || first === field || !removal) return undefined;
  if (page.tree.aliases.some(({ target }) => target.start >= first.start && target.start < field.start))
    return undefined;
  const { flow, block } = fragmentAt(page, field);
  const column = page.column(first.start);
  const text = field.parent.flow ? flow + flowSeparator(page, first) : `${shift(block, column)}\n${" ".repeat(column)}`;
  return [insertion(first.start, text), ...removal.map((splice) => ({ ...splice, moved: !field.parent.flow }))];
}

function rewrite(start: number, end: number, text: string): Splice {
  return { start, end, text, moved: true };
}
