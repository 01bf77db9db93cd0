// What the content of a dynamic block reads from each element, and the values that do not have it.
import { allDefined } from "../../../base/collections";
import { isDataMap, riskyIf, type Edit, type Patch } from "../../../base/edit";
import { fieldOf, isNull, type Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import { isIdentifier } from "../../../lang/hcl/edit/print";
import { isPlaceholder } from "../../../lang/hcl/evaluate/placeholders";
import { list } from "../../../lang/hcl/evaluate/values";
import { iteratorOf } from "../../../lang/hcl/modules/expansion";
import type { Block, Expression, HclNode } from "../../../lang/hcl/syntax/ast";
import { attributeOf, blocksOf, childrenOf, stepsOf, stringLiteralOf, textOf } from "../../../lang/hcl/syntax/walk";
import { fieldNames, readEntry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { isEntryBlock } from "./resource-body";

/** For a collection whose elements are not the objects that the content reads, such as a list of strings. */
export function misshapenSites(site: ListSite, dynamic: Block): ListSite[] {
  const instances = site.entries.flatMap(({ written }) =>
    isEntryBlock(written) && written.instance.dynamic === dynamic ? written.instance : [],
  );
  const nonObjects = instances.flatMap(({ element }) => (element && hasNoFields(element.value) ? element.value : []));
  const [collection, forEach] = [instances[0]?.collection, attributeOf(dynamic, "for_each")];
  if (!collection || !forEach || nonObjects.length === 0 || certainFields(dynamic).length === 0) return [];

  const { dialect } = site;
  const { origin } = collection;
  const name = forEach.value.kind === "access" ? textOf(forEach.value) : forEach.name;
  // A map of objects is a sound collection, so only one with no object in it is itself at fault.
  if (collection.kind === "map" && collection.fields.every(({ value }) => value.kind !== "map")) {
    return [{ ...site, holder: { name, origin, value: editedFor(dynamic, dialect, collection) }, entries: [] }];
  }
  const items = nonObjects.map((nonObject) => editedFor(dynamic, dialect, nonObject));
  const entries = items.map((item) => readEntry(item, dialect));
  return [{ ...site, holder: { name, origin, value: list(items, origin, true) }, entries }];
}

function hasNoFields(value: Value): boolean {
  return value.kind === "list" || (value.kind === "scalar" && !isNull(value) && !isPlaceholder(value));
}

/** Adapts fixes of the value to the content, which need not read the field names that the rules write. */
function editedFor(dynamic: Block, dialect: Dialect, value: Value): Value {
  const { syntax } = value.origin;
  // An object need not have a field that `lookup` has a fallback for.
  const required = certainFields(dynamic, (read) => read.kind !== "call" || read.args.length < 3);
  const copied = copiedFields(dynamic)?.map(({ name }) => name) ?? [];
  const write = (edit: Edit): Patch | undefined => {
    if (edit.op === "wrap" && !required.every((name) => fieldOf(value, name))) return undefined;
    if (edit.op !== "set") return riskyIf(readsKey(dynamic), syntax?.write(edit));
    if (!required.every((name) => fieldNames(dialect).includes(name))) return undefined;
    if (!isDataMap(edit.to)) return riskyIf(true, syntax?.write(edit));
    const given = Object.entries(edit.to);
    const isLost = given.some(([name, data]) => !copied.includes(name) && data !== "Equal" && data !== "");
    const absent = required.filter((name) => !given.some(([other]) => other === name));
    const to = Object.fromEntries([...given, ...absent.map((name) => [name, null] as const)]);
    return riskyIf(isLost || readsKey(dynamic), syntax?.write({ op: "set", to }));
  };
  return { ...value, origin: { ...value.origin, syntax: { write } } };
}

/** An argument that is one field of the element, and nothing more. */
export interface CopiedField {
  readonly name: string;
  /** The literal that `try` or `lookup` gives for an element without the field, unless that is null. */
  readonly fallback?: string;
}

/** The fields that are always read, outside any `try` or condition, so that an element which is no object fails the plan. */
export function certainFields(dynamic: Block, counts: (read: HclNode) => boolean = () => true): string[] {
  const within = (node: HclNode): string[] => {
    const name = fieldRead(node, dynamic);
    if (name === undefined) return alwaysEvaluated(node).flatMap(within);
    return counts(node) ? [name] : [];
  };
  return [...new Set(argumentsOf(dynamic).flatMap(within))];
}

/** Every field that is read. Undefined if the element is put to any other use, whose needs cannot be told. */
export function copiedFields(dynamic: Block): readonly CopiedField[] | undefined {
  const users = argumentsOf(dynamic).filter((argument) => reads(argument, dynamic, "value"));
  return allDefined(users.map((argument) => copiedField(argument, dynamic)));
}

/** Whether the element's key is read, which in a list is only its index. */
export function readsKey(dynamic: Block): boolean {
  return argumentsOf(dynamic).some((argument) => reads(argument, dynamic, "key"));
}

function argumentsOf(dynamic: Block): Expression[] {
  const [content] = blocksOf(dynamic, "content");
  return (content?.items ?? []).flatMap((item) => (item.kind === "attribute" ? item.value : []));
}

function reads(node: HclNode, dynamic: Block, part: "key" | "value"): boolean {
  const steps = node.kind === "access" || node.kind === "name" ? stepsOf(node) : undefined;
  if (steps) return steps[0] === iteratorOf(dynamic) && (steps[1] ?? part) === part;
  return childrenOf(node).some((child) => reads(child, dynamic, part));
}

/** The name in `ITERATOR.value.NAME` or `lookup(ITERATOR.value, "NAME")`. */
function fieldRead(node: HclNode, dynamic: Block): string | undefined {
  const [of, key] =
    node.kind === "access" ? [node.of, node.key] : node.kind === "call" && node.name === "lookup" ? node.args : [];
  const name = of && stepsOf(of)?.join(".") === `${iteratorOf(dynamic)}.value` ? stringLiteralOf(key) : undefined;
  return name !== undefined && isIdentifier(name) ? name : undefined;
}

function alwaysEvaluated(node: HclNode): readonly HclNode[] {
  if (node.kind === "conditional") return [node.condition];
  if (node.kind === "for") return [node.collection];
  if (node.kind === "splat") return [node.of];
  if (node.kind === "call" && /(^|::)(try|can)$/.test(node.name)) return [];
  return node.kind === "operation" && ["&&", "||"].includes(node.operator) ? [] : childrenOf(node);
}

function copiedField(argument: Expression, dynamic: Block): CopiedField | undefined {
  const [read, ...rest] = argument.kind === "call" && argument.name === "try" ? argument.args : [argument];
  const name = read && fieldRead(read, dynamic);
  const fallbacks = [...(read?.kind === "call" ? read.args.slice(2) : []), ...rest];
  if (name === undefined || !fallbacks.every((fallback) => fallback.kind === "literal")) return undefined;
  const [fallback] = fallbacks;
  if (!fallback || fallback.type === "null") return { name };
  return textOf(fallback).includes("\n") ? undefined : { name, fallback: textOf(fallback) };
}
