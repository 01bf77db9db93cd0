// What the content of a dynamic block reads from each element, and the elements that do not have it.
import { isDataMap, type Edit, type Patch } from "../../../base/edit";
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
  const required = requiredFields(dynamic);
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

function riskyIf(isRisky: boolean, patch: Patch | undefined): Patch | undefined {
  return patch && isRisky ? { ...patch, risky: true } : patch;
}

/** An argument that is one field of the element, and nothing more. */
export interface CopiedField {
  readonly name: string;
  /** The literal that `try` or `lookup` gives for an element without the field, unless that is null. */
  readonly fallback?: string;
}

/** The fields that are always read, outside any `try` or condition, so that an element which is no object fails the plan. */
export function certainFields(dynamic: Block): string[] {
  return [...new Set(certainReads(dynamic).flatMap((read) => fieldRead(read, dynamic) ?? []))];
}

/** Those of them that each object must have, as it need not for a `lookup` with a fallback. */
function requiredFields(dynamic: Block): string[] {
  const strict = certainReads(dynamic).filter((read) => read.kind !== "call" || read.args.length < 3);
  return [...new Set(strict.flatMap((read) => fieldRead(read, dynamic) ?? []))];
}

/** Every field that is read. Undefined if the element is put to any other use, whose needs cannot be told. */
export function copiedFields(dynamic: Block): CopiedField[] | undefined {
  const users = argumentsOf(dynamic).filter((argument) => reads(argument, dynamic, "value"));
  const fields = users.map((argument) => copiedField(argument, dynamic));
  return fields.every((field) => field !== undefined) ? fields : undefined;
}

/** Whether the element's key is read, which in a list is only its index. */
export function readsKey(dynamic: Block): boolean {
  return argumentsOf(dynamic).some((argument) => reads(argument, dynamic, "key"));
}

function argumentsOf(dynamic: Block): Expression[] {
  const [content] = blocksOf(dynamic, "content");
  return (content?.items ?? []).flatMap((item) => (item.kind === "attribute" ? item.value : []));
}

function certainReads(dynamic: Block): HclNode[] {
  const within = (node: HclNode): HclNode[] =>
    fieldRead(node, dynamic) ? [node] : alwaysEvaluated(node).flatMap(within);
  return argumentsOf(dynamic).flatMap(within);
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
