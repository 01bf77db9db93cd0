// Edits of nested blocks, which HCL writes one after another where other languages write a list.
import { allDefined, reachable } from "../../../base/collections";
import type { Data, Edit } from "../../../base/edit";
import { encloses, type Splice } from "../../../base/span";
import type { Attribute, Block, Expression, HclNode, Item } from "../syntax/ast";
import { ancestorsOf, attributeOf, childrenOf, isDynamic, nameOf, nameRangeOf, stringLiteralOf } from "../syntax/walk";
import { addAfter, addItems, dedentedText, joinSplices, removeItem, replace, textWithComment } from "./items";
import { enclose, isIdentifier, printBlocks, printData } from "./print";

export function renameItems(items: readonly Item[], { name }: Edit & { readonly op: "rename" }): Splice[] | undefined {
  if (!isIdentifier(name)) return undefined;
  return items.flatMap((item) => [{ ...nameRangeOf(item), text: name }, ...renameIterator(item, name)]);
}

/** A dynamic block's iterator has the block's name, unless it is given another. */
function renameIterator(item: Item, name: string): Splice[] {
  if (item.kind !== "block" || !isDynamic(item) || attributeOf(item, "iterator")) return [];
  const content = item.items.filter(({ kind }) => kind === "block");
  return content.flatMap((block) => renameVariable(block, nameOf(item), name));
}

/** Gives each use of a name in a block, such as `each`, another name. */
export function renameVariable(block: HclNode, from: string, to: string): Splice[] {
  const uses = [...reachable(block, childrenOf)].filter((node) => node.kind === "name" && node.name === from);
  return uses.map(({ start, end }) => ({ start, end, text: to }));
}

export function removeItems(items: readonly Item[]): Splice[] | undefined {
  // Two neighbours may both take the blank line between them.
  return allDefined(items.map(removeItem))
    ?.flat()
    .map((splice, index, all) => ({ ...splice, start: Math.max(splice.start, all[index - 1]?.end ?? 0) }));
}

export function appendBlocks(last: Block, entries: readonly Data[]): Splice[] | undefined {
  const blocks = printBlocks(nameOf(last), entries);
  return blocks && addAfter(last, blocks);
}

/** Moves items to the end of a block, below new blocks named by `path`. */
export function moveItems(items: readonly Item[], into: Block, path: readonly string[]): Splice[] | undefined {
  const texts = allDefined(items.map((item) => textWithComment(item)));
  const nested = texts && path.reduceRight((inner, type) => [enclose(`${type} {`, inner, "}")], texts);
  return nested && joinSplices(removeItems(items), addItems(into, nested));
}

/** Moves blocks behind the last of another list, and gives them its name. */
export function mergeBlocks(items: readonly Item[], last: Block): Splice[] | undefined {
  const texts = items.map((item) => {
    if (item.kind !== "block" || (isDynamic(item) && nameOf(item) !== nameOf(last))) return undefined;
    const text = textWithComment(item);
    return isDynamic(item) ? text : text?.replace(item.type, nameOf(last));
  });
  return texts.every((text) => text !== undefined) ? joinSplices(removeItems(items), addAfter(last, texts)) : undefined;
}

/** Writes `name = [{ ... }]` as blocks, and any other expression as a dynamic block that reads `fields`. */
export function attributeToBlocks(attribute: Attribute, type: string, fields: readonly string[]): Splice[] | undefined {
  const { value } = attribute;
  if (value.kind === "literal") return value.type === "null" ? removeItem(attribute) : undefined;
  const blocks = (value.kind === "tuple" ? value.items : [value]).map((item) => objectToBlock(item, type));
  if (blocks.length === 0) return removeItem(attribute);
  if (blocks.every((block) => block !== undefined)) return [replace(attribute, blocks.join("\n"))];

  const collection = dedentedText(value);
  if (collection === undefined || fields.length === 0) return undefined;
  const attributes = fields.map((name) => `${name} = try(${type}.value.${name}, null)`);
  const content = enclose("content {", attributes, "}");
  return [replace(attribute, enclose(`dynamic "${type}" {`, [`for_each = ${collection}`, content], "}"))];
}

/** Writes an argument in place of blocks. */
export function blocksToAttribute([first, ...rest]: readonly Item[], name: string, data: Data): Splice[] | undefined {
  return first && joinSplices([replace(first, `${name} = ${printData(data)}`)], removeItems(rest));
}

function objectToBlock(object: Expression, type: string): string | undefined {
  if (object.kind !== "object") return undefined;
  const attributes = object.properties.map(({ key, value }) => {
    const [name = "", text] = [stringLiteralOf(key), dedentedText(value)];
    return isIdentifier(name) && text !== undefined ? `${name} = ${text}` : undefined;
  });
  return attributes.every((attribute) => attribute !== undefined) ? enclose(`${type} {`, attributes, "}") : undefined;
}

/** Items stay in their file, and in their dynamic blocks, whose iterators they may read. None can move into itself. */
export function canMove(items: readonly Item[], to: Block): boolean {
  const around = ancestorsOf(to);
  const left = items[0] ? ancestorsOf(items[0]).filter((node) => !around.includes(node)) : [];
  const leavesLoop = left.some((node) => node.kind === "block" && node.type === "dynamic");
  return !leavesLoop && items.every((item) => item.file === to.file && !encloses(item, to));
}
