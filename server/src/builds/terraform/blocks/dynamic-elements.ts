// What the content of a dynamic block reads from each element, and the values and variable types that do not have it.
import { allDefined, groupBy } from "../../../base/collections";
import { combine, isDataMap, riskyIf, type Edit, type Patch } from "../../../base/edit";
import { spanKey } from "../../../base/span";
import { nearest } from "../../../base/spelling";
import { fieldOf, isNull, type MapValue, type Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import { dedentedText, replace } from "../../../lang/hcl/edit/items";
import { patchOf } from "../../../lang/hcl/edit/patch";
import { isIdentifier, printCollection } from "../../../lang/hcl/edit/print";
import { readType } from "../../../lang/hcl/evaluate/convert";
import { isPlaceholder } from "../../../lang/hcl/evaluate/placeholders";
import type { Type } from "../../../lang/hcl/evaluate/types";
import { discardedFrom, list, map, unlessInvalid } from "../../../lang/hcl/evaluate/values";
import { iteratorOf } from "../../../lang/hcl/modules/expansion";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
import type { Block, Expression, HclNode } from "../../../lang/hcl/syntax/ast";
import {
  ancestorsOf,
  attributeOf,
  blocksOf,
  childrenOf,
  isDynamic,
  spanOf,
  stepsOf,
  stringLiteralOf,
  textOf,
} from "../../../lang/hcl/syntax/walk";
import { fieldNames, readEntry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import type { Declaration, InputSite } from "../../../model/site";
import { trailStep } from "../../../model/trail";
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
interface CopiedField {
  readonly name: string;
  /** The literal that `try` or `lookup` gives for an element without the field, unless that is null. */
  readonly fallback?: string;
}

/** The fields that are always read, outside any `try` or condition, so that an element which is no object fails the plan. */
function certainFields(dynamic: Block, counts: (read: HclNode) => boolean = () => true): string[] {
  const within = (node: HclNode): string[] => {
    const name = fieldRead(node, dynamic);
    if (name === undefined) return alwaysEvaluated(node).flatMap(within);
    return counts(node) ? [name] : [];
  };
  return [...new Set(argumentsOf(dynamic).flatMap(within))];
}

/** Every field that is read. Undefined if the element is put to any other use, whose needs cannot be told. */
function copiedFields(dynamic: Block): readonly CopiedField[] | undefined {
  const users = argumentsOf(dynamic).filter((argument) => reads(argument, dynamic, "value"));
  return allDefined(users.map((argument) => copiedField(argument, dynamic)));
}

/** Whether the element's key is read, which in a list is only its index. */
function readsKey(dynamic: Block): boolean {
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

/** A variable whose elements are declared as plain values, while the dynamic block reads fields off them. */
export function declaredTypeSite(dynamic: Block, dialect: Dialect, instance: ModuleInstance): InputSite | undefined {
  const collection = attributeOf(dynamic, "for_each")?.value;
  if (collection?.kind !== "access" || collection.of.kind !== "name" || collection.of.name !== "var") return undefined;
  const name = stringLiteralOf(collection.key) ?? "";
  const variable = instance.module.block("variable", name);
  const written = attributeOf(variable, "type")?.value;
  const type = written && unlessInvalid(() => readType(written));
  const fault = type && faultOf(type, written);
  const read = certainFields(dynamic);
  if (!fault || read.length === 0) return undefined;

  const others = instance.otherUsers(collection.of);
  const given = [attributeOf(variable, "default"), ...instance.argumentsFor(name)];
  const values = given.flatMap((attribute) => attribute?.value ?? []);
  const repair = redeclare(type, written, values, [collection.of, ...others]);
  const declaration = { origin: { span: spanOf(written) }, ...fault, enforcer: "Terraform", repair };
  const trail = [trailStep("read-as-object", spanOf(collection), ...read)];
  const shared = others.length > 0 || instance.mayBeSetUnseen(name);
  return { kind: "input", dialect, name, trail, values: [], declarations: [declaration], shared };
}

function faultOf(type: Type, written: Expression): Pick<Declaration, "of" | "types"> | undefined {
  const isPlain = ({ kind }: Type): boolean => ["string", "number", "bool"].includes(kind);
  // A loop over an object takes each attribute as an element.
  if (type.kind === "object") return type.attributes.some((each) => isPlain(each.type)) ? { of: "list" } : undefined;
  if (!("of" in type) || type.kind === "tuple" || !isPlain(type.of)) return undefined;
  return type.kind === "map" ? { of: "list", types: [textOf(written)] } : { of: "entries", types: [type.of.kind] };
}

/** Fields that an object type drops, because it declares them in another spelling. */
export function discardedFieldSites(site: ListSite): ListSite[] {
  return site.entries.flatMap(({ written }) => {
    const object = isEntryBlock(written) ? written.instance.element?.value : undefined;
    if (object?.kind !== "map" || discardedFrom(object).length === 0) return [];
    const dialect = dialectOfType(object, site.dialect);
    const omitted = Object.values(dialect.fields).filter((name) => isOmitted(object, name));
    const lost = discardedFrom(object).filter(({ name }) => nearest(name, omitted) !== undefined);
    if (lost.length === 0) return [];
    const entry = map(lost, object.origin, true);
    const holder = { ...site.holder, value: list([entry], site.holder.origin, true) };
    return [{ ...site, dialect, holder, entries: [readEntry(entry, dialect)] }];
  });
}

function dialectOfType({ fields }: MapValue, dialect: Dialect): Dialect {
  const declared = fields.map(({ name }) => name);
  const names = Object.entries(dialect.fields).flatMap(([role, name]) => {
    const spelt = nearest(name, declared);
    return spelt === undefined ? [] : [[role, spelt] as const];
  });
  return { ...dialect, fields: Object.fromEntries(names), unknownFieldFate: { is: "dropped-by-type" } };
}

/** A field that was not written has no place of its own. */
function isOmitted(object: MapValue, name: string): boolean {
  const field = fieldOf(object, name);
  return field !== undefined && spanKey(field.origin.span) === spanKey(object.origin.span);
}

/** Gives a variable a type that its `users` can read, and converts the `values` that it is given. */
function redeclare(type: Type, written: Expression, values: Expression[], users: HclNode[]): Patch | undefined {
  const dynamics = users.map(dynamicOver);
  const fields = fieldsToDeclare(dynamics);
  const needsKeys = dynamics.some((dynamic) => dynamic && readsKey(dynamic));
  if (needsKeys && type.kind === "object") return undefined;
  const container = needsKeys && type.kind === "map" ? "map" : "list";

  const names = type.kind === "object" ? type.attributes.map(({ name }) => name) : fields?.map(({ name }) => name);
  const stale = values.filter((value) => !fits(value, container));
  // What is computed is not followed, so it may or may not fit.
  const outdated = stale.filter(isWrittenOut);
  const newType =
    type.kind === "object" ? around("list(", written, ")") : printType(container, fields, written.file.isJson);
  const newValues = outdated.map((node) => ({ node, text: converted(node, container, names ?? []) }));
  const edits = [{ node: written, text: newType }, ...newValues];
  const patches = [...groupBy(edits, ({ node }) => node.file)].map(([file, own]) => {
    if (file.isJson) return combine(own.map(({ node, text }) => inJson(node, text, node === written)));
    const splices = own.flatMap(({ node, text }) => (text === undefined ? [] : replace(node, text)));
    return splices.length === own.length ? patchOf(file, splices) : undefined;
  });
  return combine([...patches, { changes: [], risky: outdated.length < stale.length }]);
}

/** In Terraform's JSON syntax a type is a string. A value becomes empty, or is wrapped in a list. */
function inJson({ json }: Expression, text: string | undefined, isType: boolean): Patch | undefined {
  if (text === undefined) return undefined;
  return json?.syntax.write(isType || text === "[]" ? { op: "set", to: isType ? text : [] } : { op: "wrap" });
}

function dynamicOver(user: HclNode): Block | undefined {
  const block = ancestorsOf(user).findLast((node) => node.kind === "block");
  const collection = block && isDynamic(block) ? attributeOf(block, "for_each")?.value : undefined;
  return collection?.kind === "access" && collection.of === user ? block : undefined;
}

/** An object type drops what it does not declare, so it is written only if every use of an entry is understood. */
function fieldsToDeclare(dynamics: readonly (Block | undefined)[]): CopiedField[] | undefined {
  const fields = allDefined(dynamics.map((dynamic) => dynamic && copiedFields(dynamic)))?.flat();
  const byName = new Map(fields?.map((field) => [field.name, field]));
  const agree = fields?.every(({ name, fallback }) => byName.get(name)?.fallback === fallback);
  return agree ? [...byName.values()] : undefined;
}

/** An optional attribute is null and not absent, so the fallback of a `try` or `lookup` has to move into the type. */
function printType(container: "list" | "map", fields: readonly CopiedField[] | undefined, isOneLine = false): string {
  if (!fields) return "any";
  const attributes = fields.map(({ name, fallback }) => `${name} = optional(string${fallback ? `, ${fallback}` : ""})`);
  const items = attributes.map((text) => ({ text }));
  return `${container}(object(${printCollection("object", items, !isOneLine)}))`;
}

function isWrittenOut(value: Expression): boolean {
  if (value.kind === "tuple") return value.items.every(isWrittenOut);
  return value.kind === "literal" || value.kind === "object";
}

function fits(value: Expression, container: "list" | "map"): boolean {
  if (value.kind === "tuple") return container === "list" && value.items.every(({ kind }) => kind === "object");
  if (value.kind !== "object") return textOf(value) === "null";
  return container === "map" && value.properties.every((property) => property.value.kind === "object");
}

/** Undefined for a value that is neither empty nor one entry. */
function converted(value: Expression, container: "list" | "map", names: readonly string[]): string | undefined {
  if (value.kind !== "object" || container !== "list") return undefined;
  if (value.properties.length === 0) return "[]";
  const isEntry = value.properties.every(({ key }) => names.includes(stringLiteralOf(key) ?? ""));
  return isEntry ? around("[", value, "]") : undefined;
}

function around(open: string, node: Expression, close: string): string | undefined {
  const text = dedentedText(node);
  return text === undefined ? undefined : open + text + close;
}
