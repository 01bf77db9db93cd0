// Edits that only Terraform has: of a resource as a whole, and of its arguments.
import { allDefined } from "../../../base/collections";
import { combine, innermost, type Data, type Patch, type Syntax } from "../../../base/edit";
import { indentationAt, startsLine } from "../../../base/lines";
import { applyChanges, type Splice } from "../../../base/span";
import type { Block } from "../syntax/ast";
import { attributeOf, nameOf, textOf } from "../syntax/walk";
import { renameVariable } from "./blocks";
import { addAfter, addItems, dedentedText, removeItem, replace, textWithComment } from "./items";
import { patchOf } from "./patch";
import { enclose, printBlocks, printData } from "./print";
import { NodeSyntax } from "./syntax";

export function setArgument(block: Block, name: string, value: Data): Patch | undefined {
  const attribute = attributeOf(block, name);
  if (attribute) return new NodeSyntax(attribute.value).write({ op: "set", to: value });
  return new NodeSyntax(block).write({ op: "add-field", name, value });
}

/** Adds nested blocks, after those of the same type if there are any. */
export function addBlocks(parent: Block, type: string, entries: readonly Data[]): Patch | undefined {
  const [last, blocks] = [lastBlockIn(parent, type), printBlocks(type, entries)];
  return blocks && patchOf(parent.file, last ? addAfter(last, blocks) : addItems(parent, blocks));
}

/** The block that takes a resource out of the state without destroying it. */
export function removedBlockFor({ labels }: Block): string {
  const address = labels.map(({ text }) => text).join(".");
  return enclose("removed {", [`from = ${address}`, enclose("lifecycle {", ["destroy = false"], "}")], "}");
}

/** Moves blocks behind those of their type in a resource of any file. `from` goes, or becomes `successor`. */
export function moveBlocks(blocks: readonly Block[], from: Block, into: Block, successor?: string): Patch | undefined {
  const texts = allDefined(blocks.map((block) => textWithComment(block, startWithComments(block))));
  if (!texts) return undefined;
  const last = blocks[0] && lastBlockIn(into, nameOf(blocks[0]));
  const added = patchOf(into.file, last ? addAfter(last, texts) : []);
  return combine([added, patchOf(from.file, successor ? [replace(from, successor)] : removeBlock(from))]);
}

/** Moves the `for_each` of a resource to one of its blocks, which becomes dynamic. */
export function moveForEachInto(resource: Block, block: Block): Patch | undefined {
  const forEach = attributeOf(resource, "for_each");
  const collection = forEach && textWithComment(forEach, forEach.value.start);
  const removal = forEach && removeItem(forEach);
  if (collection === undefined || !removal || dedentedText(block) === undefined) return undefined;

  const { text } = block.file.source;
  const body = applyChanges(text.slice(0, block.end), renameVariable(block, "each", block.type))
    .slice(block.open)
    .replaceAll("\r\n", "\n")
    .replaceAll(`\n${indentationAt(text, block.start)}`, "\n");
  const dynamic = enclose(`dynamic "${block.type}" {`, [`for_each = ${collection}`, `content ${body}`], "}");
  return patchOf(resource.file, [...removal, replace(block, dynamic)]);
}

/** Removes a block. A file that had no final line break still has none. */
function removeBlock(block: Block): Splice[] | undefined {
  const { text } = block.file.source;
  return removeItem(block)?.map((splice) => {
    const isLast = splice.end === text.length && !text.endsWith("\n");
    return isLast ? { ...splice, start: text.slice(0, splice.start).trimEnd().length } : splice;
  });
}

function lastBlockIn({ items }: Block, type: string): Block | undefined {
  return items.findLast((item): item is Block => item.kind === "block" && nameOf(item) === type);
}

/** The start of the comments on the lines right above a block. */
function startWithComments({ file, start }: Block): number {
  const { text } = file.source;
  let first = start;
  for (const comment of file.comments.toReversed()) {
    const isAbove = comment.end <= first && /^[ \t\r]*\n?[ \t]*$/.test(text.slice(comment.end, first));
    if (isAbove && startsLine(text, comment.start)) first = comment.start;
  }
  return first;
}

/** Puts a loop around the list that a property holds, which takes the fields with these values out of each entry. */
export function filterFields(syntax: Syntax | undefined, unwanted: readonly Data[]): Patch | undefined {
  const property = syntax && innermost(syntax);
  if (!(property instanceof NodeSyntax) || property.node.kind !== "property") return undefined;
  const { value } = property.node;
  const written = textOf(value).replaceAll("\r\n", "\n");
  const list = value.kind === "conditional" ? `(${written})` : written;
  const test = unwanted.map((data) => `value != ${printData(data)}`).join(" && ");
  const text = `[for entry in ${list} : { for name, value in entry : name => value if ${test} }]`;
  return patchOf(value.file, [{ start: value.start, end: value.end, text }]);
}
