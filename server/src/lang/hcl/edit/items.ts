// Adds, removes and replaces the items of blocks, tuples and objects.
import { allDefined } from "../../../base/collections";
import { indentationAt, lineEnd, lineStart, nextLine, startsLine } from "../../../base/lines";
import { overlap, type Range, type Splice } from "../../../base/span";
import type { Block, HclNode, ObjectExpression, Tuple } from "../syntax/ast";
import { HEREDOC_OPENING } from "../syntax/masks";
import { ancestorsOf, childrenOf, hasComment, textOf } from "../syntax/walk";
import { enclose, fitsOneLine, indentLines, printCollection, printItem, type PrintedItem } from "./print";

const HEREDOC = new RegExp(HEREDOC_OPENING);

export type Container = Block | Tuple | ObjectExpression;

/** Replaces a node, or a range of it, and indents the later lines of `text` to its place. */
export function replace(node: HclNode, text: string, range: Range = node): Splice {
  const indentation = indentationAt(node.file.source.text, node.start);
  return { start: range.start, end: range.end, text: indentLines(text, indentation) };
}

/** A node's text without the indentation of its place. Undefined if it has a heredoc, whose lines cannot be moved. */
export function dedentedText(node: HclNode, range: Range = node): string | undefined {
  if (node.original && range === node) return dedentedText(node.original);
  const { text } = node.file.source;
  const lifted = text.slice(range.start, range.end);
  if (HEREDOC.test(lifted)) return undefined;
  return lifted.replaceAll("\r\n", "\n").replaceAll(`\n${indentationAt(text, range.start)}`, "\n");
}

/** `dedentedText` from `start` to the end of the comment that follows the node. */
export function textWithComment(node: HclNode, start = node.start): string | undefined {
  return dedentedText(node, { start, end: endWithComment(node) });
}

/** The end of the node and of the comment, if any, that follows it on its line. */
function endWithComment({ file, end }: HclNode): number {
  const stop = lineEnd(file.source.text, end);
  return /^\s*(#|\/\/)/.test(file.source.text.slice(end, stop)) ? stop : end;
}

/** An item or property, ready to be written elsewhere. */
export function printedItemOf(node: HclNode): PrintedItem | undefined {
  const { text: whole } = node.file.source;
  const [, comment] = /^\s*,?\s*((?:#|\/\/).*)/.exec(whole.slice(node.end, lineEnd(whole, node.end))) ?? [];
  const text = dedentedText(node);
  return text === undefined ? undefined : { text, comment };
}

export function printedItemsOf(nodes: readonly HclNode[]): readonly PrintedItem[] | undefined {
  return allDefined(nodes.map(printedItemOf));
}

/** Undefined if either is, or if they overlap. */
export function joinSplices(first: Splice[] | undefined, second: Splice[] | undefined): Splice[] | undefined {
  const clash = first?.some((one) => second?.some((other) => overlap(one, other)));
  return first && second && !clash ? [...first, ...second] : undefined;
}

export function removeItem(node: HclNode): Splice[] | undefined {
  const parent = ancestorsOf(node).at(-1);
  if (parent && parent.kind !== "block" && parent.kind !== "tuple" && parent.kind !== "object") return undefined;
  const { text } = node.file.source;
  const siblings = parent ? childrenOf(parent) : node.file.items;
  const emptied = parent && [{ start: openingOf(parent) + 1, end: parent.end - 1, text: "" }];
  if (parent && parent.kind !== "block" && siblings.length === 1 && !hasComment(parent)) return emptied;
  const rest = text.slice(node.end, lineEnd(text, node.end));
  if (startsLine(text, node.start) && /^\s*,?\s*(#.*|\/\/.*|\/\*.*\*\/\s*)?$/.test(rest)) return [removeLines(node)];

  const index = siblings.findIndex(({ start }) => start === node.start);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  if (next && (!previous || next.start < lineEnd(text, node.end)))
    return [{ start: node.start, end: next.start, text: "" }];
  return previous ? [{ start: previous.end, end: node.end, text: "" }] : emptied;
}

function openingOf(container: Container): number {
  return container.kind === "block" ? container.open : container.start;
}

/** Deletes a node's lines, and a blank line too where two would meet or one would touch a bracket. */
function removeLines(node: HclNode): Splice {
  const { text } = node.file.source;
  const [start, end] = [lineStart(text, node.start), nextLine(text, node.end)];
  const above = start === 0 ? undefined : text.slice(lineStart(text, start - 1), start).trim();
  const below = text.slice(end, nextLine(text, end)).trim();
  if (above === "" && /^$|^[}\]]/.test(below)) return { start: lineStart(text, start - 1), end, text: "" };
  const opens = above === undefined || /[{[]$/.test(above);
  return { start, end: opens && below === "" ? nextLine(text, end) : end, text: "" };
}

/** Adds items at the end, and indents their later lines. */
export function addItems(container: Container, added: readonly (string | PrintedItem)[]): Splice[] | undefined {
  const { text } = container.file.source;
  const items = added.map((item) => (typeof item === "string" ? { text: item } : item));
  const present = childrenOf(container);
  const [close, last] = [container.end - 1, present.at(-1)];
  const hasComma = last !== undefined && /^\s*,/.test(text.slice(last.end, close));

  if (startsLine(text, close)) {
    const comma = container.kind === "tuple" || hasComma ? "," : "";
    const inner = last && startsLine(text, last.start) ? indentationAt(text, last.start) : undefined;
    const indentation = inner ?? `${indentationAt(text, close)}  `;
    const lines = items.map((item) => `${indentation}${indentLines(printItem(item, comma), indentation)}\n`);
    const at = lineStart(text, close);
    const separator = last && comma && !hasComma ? [{ start: last.end, end: last.end, text: "," }] : [];
    return [...separator, { start: at, end: at, text: lines.join("") }];
  }
  const opening = openingOf(container);
  const whole = { start: opening, end: container.end };
  if (container.kind === "block") {
    const kept = dedentedText(container, { start: opening + 1, end: close })?.trim();
    const lines = items.map((item) => printItem(item, ""));
    return kept === undefined ? kept : [replace(container, enclose("{", kept ? [kept, ...lines] : lines, "}"), whole)];
  }
  if (last && items.every(fitsOneLine)) {
    return [{ start: last.end, end: last.end, text: items.map((item) => `, ${item.text}`).join("") }];
  }
  const kept = printedItemsOf(present);
  return kept && [replace(container, printCollection(container.kind, [...kept, ...items]))];
}

/** Adds blocks after one that is there. */
export function addAfter(block: Block, blocks: readonly string[]): Splice[] {
  const at = endWithComment(block);
  return [replace(block, blocks.map((added) => `\n${added}`).join(""), { start: at, end: at })];
}

/** Replaces a tuple by its items: by any number inside another tuple, and elsewhere by just one. */
export function unwrapTuple(tuple: Tuple): Splice[] | undefined {
  const { text } = tuple.file.source;
  const inTuple = ancestorsOf(tuple).at(-1)?.kind === "tuple";
  if (tuple.items.length === 0) return inTuple ? removeItem(tuple) : undefined;
  const items = allDefined(tuple.items.map((item) => dedentedText(item)));
  if (!items || (!inTuple && items.length > 1)) return undefined;
  const ownLines = startsLine(text, tuple.start) && textOf(tuple).includes("\n");
  return [replace(tuple, items.join(ownLines ? ",\n" : ", "))];
}
