// Type constraints, and what converting to one does to a value.
import { type Field, fieldOf, isNull, isString, type MapValue, type Origin, type Value } from "../../values/value";
import type { Expression } from "../syntax/ast";
import { stringOf, textOf } from "../syntax/walk";
import { toSet } from "./collections";
import { asDeclared, neverNull, sameShape } from "./restrictions";
import {
  asNumber,
  asText,
  asTruth,
  boolean,
  list,
  map,
  nothing,
  refuse,
  string,
  type TypedObject,
  unknown,
} from "./values";

export type Type =
  | { readonly kind: "any" | "string" | "number" | "bool" }
  | { readonly kind: "list" | "set" | "map"; readonly of: Type }
  | { readonly kind: "tuple"; readonly of: readonly Type[] }
  | { readonly kind: "object"; readonly attributes: readonly TypedAttribute[] };

interface TypedAttribute {
  readonly name: string;
  readonly type: Type;
  readonly optional: boolean;
  readonly fallback?: Expression;
}

export const ANY: Type = { kind: "any" };

/** Gives the value of the default in `optional(type, default)`. */
export type Fallbacks = (expression: Expression) => Value;

/** Throws `Refused` for an expression that is no type. */
export function readType(expression: Expression | undefined): Type {
  if (expression?.kind === "parentheses") return readType(expression.inner);
  const name = expression?.kind === "name" || expression?.kind === "call" ? expression.name : stringOf(expression);
  const [inner] = expression?.kind === "call" ? expression.args : [];
  switch (name) {
    case "any":
    case "string":
    case "number":
    case "bool":
      return { kind: name };
    case "list":
    case "set":
    case "map":
      return { kind: name, of: inner ? readType(inner) : ANY };
    case "tuple":
      return inner?.kind === "tuple" ? { kind: name, of: inner.items.map(readType) } : refuse();
    case "object":
      if (inner?.kind !== "object") return refuse();
      return { kind: name, attributes: inner.properties.map(({ key, value }) => readAttribute(stringOf(key), value)) };
    default:
      return refuse();
  }
}

function readAttribute(name: string | undefined, type: Expression): TypedAttribute {
  if (name === undefined) return refuse();
  if (type.kind !== "call" || type.name !== "optional") return { name, type: readType(type), optional: false };
  return { name, type: readType(type.args[0]), optional: true, fallback: type.args[1] };
}

/** Throws `Refused` where Terraform refuses the value. Every part keeps its origin. */
export function convert(value: Value, type: Type, fallbacks: Fallbacks = refuse): Value {
  if (value.kind === "unknown" || isNull(value)) return value;
  const { origin } = value;
  switch (type.kind) {
    case "any":
      return value;
    case "string": {
      const text = asText(value);
      return text === undefined ? unknown(origin) : sameShape(isString(value) ? value : string(text, origin));
    }
    case "number": {
      const number = asNumber(value);
      if (value.kind === "scalar" && value.type === "number") return value;
      return number === undefined
        ? unknown(origin)
        : { kind: "scalar", type: "number", text: String(number), number, origin };
    }
    case "bool":
      return boolean(asTruth(value), origin);
    case "list":
    case "set": {
      if (value.kind !== "list") return refuse();
      const items = list(
        value.items.map((item) => convert(item, type.of, fallbacks)),
        origin,
        value.partial,
      );
      return type.kind === "set" ? toSet(items) : items;
    }
    case "tuple":
      if (value.kind !== "list") return refuse();
      if (value.partial) return unknown(origin);
      return list(
        type.of.map((of, index) => convert(value.items[index] ?? refuse(), of, fallbacks)),
        origin,
      );
    case "map": {
      if (value.kind !== "map") return refuse();
      const fields = value.fields.map((field) => ({ ...field, value: convert(field.value, type.of, fallbacks) }));
      return sameShape(map(fields, origin, value.partial));
    }
    case "object":
      return value.kind === "map" ? sameShape(convertObject(value, type.attributes, fallbacks)) : refuse();
  }
}

function convertObject(object: MapValue, attributes: readonly TypedAttribute[], fallbacks: Fallbacks): TypedObject {
  const fields = attributes.map(({ name, type, optional, fallback }): Field => {
    const given = fieldOf(object, name);
    const origin = given?.origin ?? omitted(object.origin, name);
    if (!given && object.partial) return { name, origin, value: unknown(origin) };
    if (!given && !optional) return refuse();
    const written = given?.value ?? nothing(origin);
    const hasDefault = fallback !== undefined && textOf(fallback) !== "null";
    const value = !hasDefault ? written : isNull(written) ? fallbacks(fallback) : neverNull(written);
    return { name, origin, value: asDeclared(convert(value, type, fallbacks)) };
  });
  const discarded = object.fields.filter((field) => !attributes.some(({ name }) => name === field.name));
  return { ...map(fields, object.origin), discarded };
}

/** An optional attribute that is left out lies at its object, and setting it adds it there. */
function omitted(object: Origin, name: string): Origin {
  return {
    ...object,
    syntax: {
      write: (edit) =>
        edit.op === "set" ? object.syntax?.write({ op: "add-field", name, value: edit.to }) : undefined,
    },
  };
}
