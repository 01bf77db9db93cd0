// Reads type constraints such as `list(object({...}))`, and converts values to them.
import type { Edit, Patch } from "../../../base/edit";
import { memoizeByIdentity } from "../../../base/memoize";
import { fieldOf, isNull, isString, type Field, type MapValue, type Origin, type Value } from "../../../base/value";
import type { Expression, Property } from "../syntax/ast";
import { stringLiteralOf, textOf } from "../syntax/walk";
import { asDeclared, declaredField, markConverted, neverNull, onlyFields, sameShape } from "./restrictions";
import { ANY, isSameType, mentions, typed, typeOf, UNSURE, type Type, type TypedAttribute } from "./types";
import { collect, mapElements, unifyWith } from "./unify";
import {
  asNumber,
  asText,
  asTruth,
  boolean,
  byName,
  invalid,
  list,
  map,
  nullValue,
  string,
  unknown,
  unlessUndecided,
  type TypedObject,
} from "./values";

/** What it takes to fill in the attributes that an object leaves out. */
export interface Fallbacks {
  /** Gives the value of the default in `optional(type, default)`. */
  readonly evaluate: (expression: Expression) => Value;
  /** Charges for this many attributes. */
  readonly reserve: (attributes: number) => void;
}

const NO_FALLBACKS: Fallbacks = { evaluate: invalid, reserve: () => undefined };

/** Throws `INVALID` for what is no type. Cached, since each instance of a module reads its types again. */
export const readType = memoizeByIdentity(parseType);

function parseType(expression: Expression): Type {
  if (expression.kind === "parentheses") return readType(expression.inner);
  const name = expression.kind === "name" || expression.kind === "call" ? expression.name : stringLiteralOf(expression);
  const [inner] = expression.kind === "call" ? expression.args : [];
  switch (name) {
    case "any":
      return ANY;
    case "string":
    case "number":
    case "bool":
      return { kind: name, declaredAt: expression };
    case "list":
    case "set":
    case "map": {
      // The element type has no declaration to edit: it holds for all elements, and is not to be changed for one.
      const of = inner ? readType(inner) : ANY;
      return { kind: name, of: "declaredAt" in of ? { kind: of.kind } : of };
    }
    case "tuple":
      return inner?.kind === "tuple" ? { kind: name, of: inner.items.map(readType) } : invalid();
    case "object":
      return inner?.kind === "object"
        ? { kind: name, attributes: byName(inner.properties.map(readAttribute)) }
        : invalid();
    default:
      return invalid();
  }
}

function readAttribute({ key, value: type }: Property): TypedAttribute {
  const name = stringLiteralOf(key) ?? invalid();
  if (type.kind !== "call" || type.name !== "optional") return { name, type: readType(type), optional: false };
  return { name, type: readType(type.args[0] ?? invalid()), optional: true, fallback: type.args[1] };
}

/** Throws `INVALID` where Terraform refuses the value. Every part keeps its origin. */
export function convert(value: Value, type: Type, fallbacks = NO_FALLBACKS): Value {
  const { origin } = value;
  if (type.kind === "any") return value;
  if (type.kind === "unsure") return unifyWith(value, [UNSURE]);
  if (value.kind === "unknown") return typed(value, mentions(type, "any") ? UNSURE : type);
  if (isNull(value)) return convertNull(value, type);
  switch (type.kind) {
    case "string": {
      const text = asText(value);
      if (text === undefined) return unknown(origin);
      return markConverted(type, sameShape(isString(value) ? value : string(text, origin)));
    }
    case "number": {
      const number = asNumber(value);
      if (value.kind === "scalar" && value.type === "number") return markConverted(type, value);
      if (number === undefined) return unknown(origin);
      return markConverted(type, { kind: "scalar", type: "number", text: String(number), number, origin });
    }
    case "bool":
      return markConverted(type, boolean(asTruth(value), origin));
    case "list":
    case "set":
    case "map": {
      if (value.kind !== (type.kind === "map" ? "map" : "list")) return invalid();
      const elements = mapElements(value, (element) => convert(element, type.of, fallbacks));
      const collection = unlessUndecided(() => collect(elements, type)) ?? unknown(origin);
      return type.kind === "map" ? sameShape(collection) : collection;
    }
    case "tuple":
      if (value.kind !== "list") return invalid();
      if (typeOf(value).kind !== "tuple") return unknown(origin);
      if (value.items.length !== type.of.length) return invalid();
      return list(
        value.items.map((item, index) => convert(item, type.of[index] ?? ANY, fallbacks)),
        origin,
      );
    case "object":
      return value.kind === "map" ? sameShape(convertObject(value, type.attributes, fallbacks)) : invalid();
  }
}

/** A null that has a type is refused where a value of that type would be. */
function convertNull(value: Value, type: Type): Value {
  const from = typeOf(value);
  if (from.kind === "any") return typed(value, type);
  if (from.kind !== "unsure" && familyOf(from) !== familyOf(type)) return invalid();
  if ([from.kind, type.kind].sort().join() === "bool,number") return invalid();
  return typed(value, !mentions(type, "any") || isSameType(from, type) ? type : UNSURE);
}

function familyOf({ kind }: Type): string {
  if (kind === "map" || kind === "object") return "keyed";
  return kind === "list" || kind === "set" || kind === "tuple" ? "ordered" : "plain";
}

function convertObject(object: MapValue, attributes: readonly TypedAttribute[], fallbacks: Fallbacks): TypedObject {
  fallbacks.reserve(attributes.length);
  const fields = attributes.map(({ name, type, optional, fallback }): Field => {
    const given = fieldOf(object, name);
    const origin = given ? declaredField(given, optional).origin : omitted(object.origin, name);
    if (!given && object.partial) return { name, origin, value: unknown(origin) };
    if (!given && !optional) return invalid();
    const written = given?.value ?? nullValue(origin);
    const hasDefault = fallback !== undefined && textOf(fallback) !== "null";
    const value = !hasDefault ? written : isNull(written) ? fallbacks.evaluate(fallback) : neverNull(written);
    return { name, origin, value: asDeclared(convert(value, type, fallbacks)) };
  });
  const names = attributes.map(({ name }) => name);
  const discarded = object.fields.filter(({ name }) => !names.includes(name));
  return { ...map(fields, onlyFields(object, names).origin), discarded };
}

/** The origin of an optional attribute that is left out: it has its object's span, and to set it is to add it there. */
function omitted(object: Origin, name: string): Origin {
  const write = (edit: Edit): Patch | undefined =>
    edit.op === "set" ? object.syntax?.write({ op: "add-field", name, value: edit.to }) : undefined;
  return { ...object, syntax: { write } };
}
