// The splices that change how values nest. They move the user's own text, so its comments and quotes stay.
import { lineEnd, startsLine } from "../../../base/lines";
import type { Splice } from "../../../base/span";
import { parseTree } from "../parse";
import {
  isBlockCollection,
  isCollection,
  type Collection,
  type YamlDocument,
  type YamlEntry,
  type YamlNode,
} from "../tree";
import { addYamlEntries, flowSeparator, insertion, removeYamlEntry, setInline } from "./entries";
import { blockOf, flowNode, fragmentAt, nest, shift, type Fragment } from "./print";

export function wrap(document: YamlDocument, node: YamlNode): Splice[] | undefined {
  if (!isBlockCollection(node)) {
    if (node.anchored || node.tag !== undefined || (node.kind === "scalar" && node.start === node.end))
      return undefined;
    if (node.kind === "scalar") return setInline(document, node, `[${flowNode(document, node)}]`);
    return [insertion(node.start, "["), insertion(node.end, "]")];
  }
  const room = node.holder?.key ? document.column(node.start) - document.column(node.holder.start) : 0;
  if (room >= document.layout.dash + 2) return [{ start: node.start - 2, end: node.start, text: "- " }];
  return [rewrite(node.start, node.end, `- ${shift(document.text.slice(node.start, node.end), 2)}`)];
}

export function unwrap(document: YamlDocument, node: YamlNode): Splice[] | undefined {
  const { holder } = node;
  if (node.kind !== "list" || !holder || document.aliased.has(node)) return undefined;
  const [first, ...others] = node.entries;
  if (!first) return holder.key ? undefined : removeYamlEntry(document, holder);
  const column = document.column(holder.start);
  if (holder.key) {
    if (others.length > 0) return undefined;
    if (node.flow || first.value.anchored) return setInline(document, node, flowNode(document, first.value));
    const indent = Math.max(document.column(first.start), column + document.layout.step);
    const text = shift(document.text.slice(first.value.start, first.end), indent - document.column(first.value.start));
    return [rewrite(first.start, first.end, " ".repeat(indent - document.column(first.start)) + text)];
  }
  if (!node.flow) {
    const text = shift(document.text.slice(node.start, node.end), column - document.column(node.start));
    return [{ start: holder.start, end: node.start, text: "" }, rewrite(node.start, node.end, text)];
  }
  const entries = node.entries.map((entry) => fragmentAt(document, entry));
  const text = holder.parent.flow
    ? entries.map(({ flow }) => flow).join(flowSeparator(document, holder))
    : shift(blockOf(entries), column);
  return [{ start: holder.start, end: node.end, text }];
}

export function unquote(document: YamlDocument, node: YamlNode): Splice[] | undefined {
  if (node.kind !== "scalar" || node.tag !== undefined) return undefined;
  const isBlock = node.style === "literal" || node.style === "folded";
  const bodyStart = lineEnd(document.text, node.start);
  const inner = parseTree(isBlock ? document.text.slice(bodyStart, node.end) : node.text);
  if ("failure" in inner || inner.root.kind !== "list") return undefined;
  if (!inner.root.entries.every(({ value }) => value.kind === "map")) return undefined;
  if (!isBlock)
    return inner.root.flow ? setInline(document, node, node.text.trim().replace(/\s*\n\s*/g, " ")) : undefined;
  const [header = ""] = /^\S+/.exec(document.text.slice(node.start, bodyStart)) ?? [];
  const start = node.anchored ? node.start : (node.holder?.indicatorEnd ?? node.start);
  return [{ start, end: node.start + header.length, text: "" }];
}

export function move(
  document: YamlDocument,
  field: YamlEntry,
  into: YamlNode,
  path: readonly string[],
): Splice[] | undefined {
  const nested = nest(fragmentAt(document, field), path, document.layout);
  if (field.parent !== into) return transfer(document, field, into, "map", [nested]);
  if (into.flow) return [{ start: field.start, end: field.end, text: nested.flow }];
  return [rewrite(field.start, lineEnd(document.text, field.end), shift(nested.block, document.column(field.start)))];
}

export function merge(document: YamlDocument, field: YamlEntry, into: YamlNode): Splice[] | undefined {
  const { value } = field;
  if (value.kind !== "list") return undefined;
  if (value.entries.length === 0) return removeYamlEntry(document, field);
  const entries = value.entries.map((entry) => fragmentAt(document, entry));
  const splices = transfer(document, field, into, "list", entries);
  // A comment between the entries belongs to none of them, and is left behind.
  const comments = (text: string): number => text.split("#").length;
  const kept =
    comments(blockOf(entries)) === comments(document.text.slice(field.start, lineEnd(document.text, field.end)));
  return kept ? splices : splices?.map((splice) => ({ ...splice, moved: false }));
}

/** Removes a field, and adds the fragments to another collection. An alias may not move above its anchor. */
function transfer(
  document: YamlDocument,
  field: YamlEntry,
  into: YamlNode,
  kind: Collection["kind"],
  fragments: readonly Fragment[],
): Splice[] | undefined {
  const passesAnchor = document.tree.aliases.some(
    ({ start, target }) => start >= field.start && start < field.end && target.start >= into.end,
  );
  // A list entry that held nothing else goes too.
  const entry = field.parent.entries.length === 1 && !field.parent.holder?.key ? field.parent.holder : undefined;
  const [removal, addition] = [
    removeYamlEntry(document, entry ?? field),
    addYamlEntries(document, into, kind, fragments),
  ];
  if (passesAnchor || !removal || !addition) return undefined;
  const wholeLines = !field.parent.flow && startsLine(document.text, field.start);
  const staysBlock = !(isCollection(into) && into.flow && into.entries.length > 0) && !into.holder?.parent.flow;
  return [...removal.map((splice) => ({ ...splice, moved: wholeLines && staysBlock })), ...addition];
}

export function join(document: YamlDocument, first: YamlEntry, count: number): Splice[] | undefined {
  const others = first.parent.entries.slice(first.index + 1, first.index + 1 + count);
  const fits = ({ value }: YamlEntry): boolean =>
    isBlockCollection(value) && !value.anchored && document.column(value.start) === document.column(first.value.start);
  if (!isBlockCollection(first.value) || others.length < count || !others.every(fits)) return undefined;
  return others.map(({ start }) => ({ start, end: start + 1, text: " " }));
}

export function split(document: YamlDocument, field: YamlEntry): Splice[] | undefined {
  const entry = field.parent.holder;
  const previous = field.parent.entries[field.index - 1];
  if (!entry || entry.key || !previous) return undefined;
  const dashColumn = document.column(entry.start);
  if (field.parent.flow) {
    const between = entry.parent.flow ? flowSeparator(document, entry) : `\n${" ".repeat(dashColumn)}- `;
    return [{ start: previous.end, end: field.start, text: `}${between}{` }];
  }
  const dash = field.start - document.column(field.start) + dashColumn;
  return field.start - dash < 2 ? undefined : [{ start: dash, end: dash + 1, text: "-" }];
}

export function hoist(document: YamlDocument, field: YamlEntry): Splice[] | undefined {
  const [first] = field.parent.entries;
  const removal = removeYamlEntry(document, field);
  if (!first || first === field || !removal) return undefined;
  if (document.tree.aliases.some(({ target }) => target.start >= first.start && target.start < field.start))
    return undefined;
  const { flow, block } = fragmentAt(document, field);
  const column = document.column(first.start);
  const text = field.parent.flow
    ? flow + flowSeparator(document, first)
    : `${shift(block, column)}\n${" ".repeat(column)}`;
  return [insertion(first.start, text), ...removal.map((splice) => ({ ...splice, moved: !field.parent.flow }))];
}

function rewrite(start: number, end: number, text: string): Splice {
  return { start, end, text, moved: true };
}
