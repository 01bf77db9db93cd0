// Terraform's types. It converts values by type, so a value carries its type wherever its content does not show it.
import type { Value } from "../../../base/value";
import type { Expression } from "../syntax/ast";
import { byName } from "./values";

/** `any` is also the type of a bare `null`, and `unsure` that of an unknown value. A fix may edit `declaredAt`. */
export type Type =
  | { readonly kind: "any" | "unsure" | "string" | "number" | "bool"; readonly declaredAt?: Expression }
  | CollectionType
  | { readonly kind: "tuple"; readonly of: readonly Type[] }
  | { readonly kind: "object"; readonly attributes: readonly TypedAttribute[] };

export interface CollectionType {
  readonly kind: "list" | "set" | "map";
  readonly of: Type;
}

export interface TypedAttribute {
  readonly name: string;
  readonly type: Type;
  readonly optional?: boolean;
  readonly fallback?: Expression;
}

export const ANY: Type = { kind: "any" };
export const UNSURE: Type = { kind: "unsure" };
export const STRING: Type = { kind: "string" };
export const STRINGS: CollectionType = { kind: "list", of: STRING };

/** Without this, a list value is a tuple, a map value is an object and a null has no type. */
export function typed<Kind extends Value>(value: Kind, terraformType: Type | undefined): Kind {
  return { ...value, terraformType };
}

export function typeOf(value: Value): Type {
  if ("terraformType" in value && value.terraformType) return value.terraformType as Type;
  if (value.kind === "scalar") {
    if (value.type === "null") return ANY;
    return value.type === "number" ? { kind: "number" } : value.type === "boolean" ? { kind: "bool" } : STRING;
  }
  if (value.kind === "unknown" || value.partial) return UNSURE;
  if (value.kind === "list") return { kind: "tuple", of: value.items.map(typeOf) };
  return { kind: "object", attributes: byName(value.fields).map(({ name, value }) => ({ name, type: typeOf(value) })) };
}

/** The types of the elements or attributes. */
export function partsOf(type: Type): readonly Type[] {
  if (type.kind === "object") return type.attributes.map((attribute) => attribute.type);
  if (type.kind === "tuple") return type.of;
  return "of" in type ? [type.of] : [];
}

export function mentions(type: Type, kind: "any" | "unsure"): boolean {
  if (type.kind === "object") return type.attributes.some((attribute) => mentions(attribute.type, kind));
  if (type.kind === "tuple") return type.of.some((part) => mentions(part, kind));
  return "of" in type ? mentions(type.of, kind) : type.kind === kind;
}

/** Whether two types are of one kind, with parts that can be paired. Attributes are always in the order of their names. */
export function haveSameShape(a: Type, b: Type): boolean {
  if (a.kind === "tuple" && b.kind === "tuple") return a.of.length === b.of.length;
  if (a.kind !== "object" || b.kind !== "object") return a.kind === b.kind;
  const [own, others] = [a.attributes, b.attributes];
  return own.length === others.length && own.every(({ name }, index) => name === others[index]?.name);
}

/** Undefined if that depends on a type that is `unsure`. */
export function isSameType(a: Type, b: Type): boolean | undefined {
  if (a.kind === "unsure" || b.kind === "unsure") return undefined;
  if (!haveSameShape(a, b)) return false;
  const others = partsOf(b);
  const answers = partsOf(a).map((part, index) => isSameType(part, others[index] ?? UNSURE));
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}
