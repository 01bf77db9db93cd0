// Edits that change how objects and tuples nest. They move the user's own text, so its comments and quotes stay.
import type { Data } from "../../../base/edit";
import { orUndefined } from "../../../base/limits";
import { startsLine } from "../../../base/lines";
import { opaqueSource } from "../../../base/source";
import type { Splice } from "../../../base/span";
import { dataOf } from "../../../base/value";
import { readDocument } from "../../yaml/reader";
import type { Expression, HclNode, ObjectExpression, Property, Tuple } from "../syntax/ast";
import { ancestorsOf, childrenOf, spanOf, stringLiteralOf } from "../syntax/walk";
import { addItems, joinSplices, printedItemOf, printedItemsOf, removeItem, replace } from "./items";
import { enclose, printCollection, printItem, printKey, type PrintedItem } from "./print";

/**
 * Whether text would mean the same at another place. A loop, a condition or a function around only one of the two
 * places would change its meaning, and so might any name if it moves to another attribute.
 */
export function canRelocate(node: HclNode, to: HclNode): boolean {
  const [here, there] = [ancestorsOf(node), [...ancestorsOf(to), to]];
  const apart = [...here.filter((each) => !there.includes(each)), ...there.filter((each) => !here.includes(each))];
  const fork = here.findLast((each) => there.includes(each));
  if (node.file !== to.file || there.includes(node) || ![...apart, fork ?? node].every(keepsMeaning)) return false;
  return !leavesAttribute(node, to) || !hasName(node);
}

export function leavesAttribute(node: HclNode, to: HclNode): boolean {
  const attributeAround = (inner: HclNode): HclNode | undefined =>
    ancestorsOf(inner).find(({ kind }) => kind === "attribute");
  return attributeAround(node) !== attributeAround(to);
}

function keepsMeaning(node: HclNode): boolean {
  if (node.kind === "call") return node.name === "merge" || node.name === "concat";
  if (node.kind === "block") return node.type !== "dynamic";
  return ["attribute", "object", "property", "tuple", "parentheses"].includes(node.kind);
}

function hasName(node: HclNode): boolean {
  return node.kind === "name" || childrenOf(node).some(hasName);
}

/** Moves a property to the end of an object, below new objects named by `path`. */
export function moveProperty(
  property: Property,
  into: ObjectExpression,
  path: readonly string[],
): Splice[] | undefined {
  const carried = printedItemOf(property);
  if (!carried) return undefined;
  const isInline = !startsLine(property.file.source.text, property.start);
  if (into.properties.includes(property)) return [replace(property, nest({ text: carried.text }, path, isInline).text)];
  return joinSplices(removeItem(property), addItems(into, [nest(carried, path, isInline)]));
}

function nest(item: PrintedItem, path: readonly string[], isInline: boolean): PrintedItem {
  return path.reduceRight((inner, name) => {
    const key = printKey(name);
    const fits = isInline && inner.comment === undefined;
    return { text: fits ? `${key} = { ${inner.text} }` : enclose(`${key} = {`, [printItem(inner, "")], "}") };
  }, item);
}

/** The property goes, and the items of its tuple join the end of another. */
export function mergeProperty(property: Property, into: Tuple): Splice[] | undefined {
  const items = property.value.kind === "tuple" ? printedItemsOf(property.value.items) : undefined;
  return items && joinSplices(removeItem(property), items.length === 0 ? [] : addItems(into, items));
}

/** An object in a tuple takes the properties of the next ones. */
export function joinObjects(first: ObjectExpression, count: number): Splice[] | undefined {
  const tuple = ancestorsOf(first).at(-1);
  if (tuple?.kind !== "tuple") return undefined;
  const after = tuple.items.indexOf(first) + 1;
  const others = tuple.items.slice(after, after + count).filter((item) => item.kind === "object");
  const properties = others.flatMap((other) => other.properties);
  const names = new Set([...first.properties, ...properties].flatMap(({ key }) => stringLiteralOf(key) ?? []));
  const [last, items] = [others[count - 1], printedItemsOf(properties)];
  if (!last || !items || names.size < first.properties.length + properties.length) return undefined;
  return joinSplices(addItems(first, items), [{ start: first.end, end: last.end, text: "" }]);
}

/** A property, and those after it, become the next object of the tuple. */
export function splitObject(property: Property): Splice[] | undefined {
  const [tuple, object] = ancestorsOf(property).slice(-2);
  if (tuple?.kind !== "tuple" || object?.kind !== "object") return undefined;
  const [index, items] = [object.properties.indexOf(property), printedItemsOf(object.properties)];
  if (index < 1 || !items) return undefined;
  const { text } = property.file.source;
  const halves = [items.slice(0, index), items.slice(index)].map((half) =>
    printCollection("object", half, startsLine(text, property.start)),
  );
  return [replace(object, halves.join(startsLine(text, object.start) ? ",\n" : ", "))];
}

/** The list of maps that a string with no interpolation spells out in YAML or JSON. */
export function listInString(node: Expression): Data | undefined {
  const texts = (node.kind === "template" ? node.parts : [node]).map(stringLiteralOf);
  if (texts.includes(undefined)) return undefined;
  const value = orUndefined(() => readDocument(opaqueSource(texts.join(""), spanOf(node))));
  if (value?.kind !== "list") return undefined;
  return value.items.every(({ kind }) => kind === "map") ? dataOf(value) : undefined;
}
