// Edits of nested blocks, which HCL writes one after another where other languages write a list.
import { allDefined } from "../../../base/collections";
import type { Data, Edit } from "../../../base/edit";
import { encloses, type Splice } from "../../../base/span";
import type { Attribute, Block, Expression, Item } from "../syntax/ast";
import { attributeOf, childrenOf, isDynamic, nameOf, nameRangeOf, stringLiteralOf } from "../syntax/walk";
import { addAfter, addItems, dedentedText, endWithComment, joinSplices, removeItem, replace } from "./items";
import { enclose, isIdentifier, printBlocks, printData } from "./print";

export function renameItems(items: readonly Item[], { name }: Edit & { readonly op: "rename" }): Splice[] | undefined {
  if (!isIdentifier(name)) return undefined;
  return items.flatMap((item) => [{ ...nameRangeOf(item), text: name }, ...renameIterator(item, name)]);
}

/** A dynamic block's iterator has the block's name, unless it is given another. */
function renameIterator(item: Item, name: string): Splice[] {
  if (item.kind !== "block" || !isDynamic(item) || attributeOf(item, "iterator")) return [];
  const splices: Splice[] = [];
  const pending = item.items.filter(({ kind }) => kind === "block").flatMap(childrenOf);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === "name" && node.name === nameOf(item))
      splices.push({ start: node.start, end: node.end, text: name });
    for (const child of childrenOf(node)) pending.push(child);
  }
  return splices;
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
  const texts = items.map((item) => dedentedText(item, { start: item.start, end: endWithComment(item) }));
  if (!texts.every((text) => text !== undefined) || !canMoveTo(items, into)) return undefined;
  const nested = path.reduceRight((inner, type) => [enclose(`${type} {`, inner, "}")], texts);
  return joinSplices(removeItems(items), addItems(into, nested));
}

/** Moves blocks behind the last of another list, and gives them its name. */
export function mergeBlocks(items: readonly Item[], last: Block): Splice[] | undefined {
  const texts = items.map((item) => {
    if (item.kind !== "block" || (isDynamic(item) && nameOf(item) !== nameOf(last))) return undefined;
    const text = dedentedText(item, { start: item.start, end: endWithComment(item) });
    return isDynamic(item) ? text : text?.replace(item.type, nameOf(last));
  });
  if (!texts.every((text) => text !== undefined) || !canMoveTo(items, last)) return undefined;
  return joinSplices(removeItems(items), addAfter(last, texts));
}

export function canMoveTo(items: readonly Item[], to: Block): boolean {
  return items.every((item) => item.file === to.file && !encloses(item, to));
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
  const content = enclose(
    "content {",
    fields.map((name) => `${name} = try(${type}.value.${name}, null)`),
    "}",
  );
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
