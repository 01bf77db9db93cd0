// Gives the branches of a conditional, or the elements of a collection, one type: beside a string, `true` is "true".
import { uniqueBy } from "../../../base/collections";
import { memoizeByIdentity } from "../../../base/memoize";
import { childValuesOf, isNull, isString, type ListValue, type MapValue, type Value } from "../../../base/value";
import { fingerprint, toSet } from "./collections";
import { markConverted } from "./restrictions";
import {
  ANY,
  haveSameShape,
  isSameType,
  mentions,
  partsOf,
  STRING,
  typed,
  typeOf,
  UNSURE,
  type CollectionType,
  type Type,
} from "./types";
import { asText, invalid, list, string, undecided, unknown, unlessInvalid, unlessUndecided } from "./values";

/** Converts a value to the type that it shares with the others. Throws `INVALID` if there is none. */
export function unifyWith(value: Value, others: readonly Type[]): Value {
  const own = typeOf(value);
  // A bare null takes whatever type the others have.
  const types = own.kind === "any" ? others : [own, ...others];
  return unlessUndecided(() => widen(value, unify(types))) ?? unknown(value.origin);
}

/** A list, set or map of the value's elements, whose types fill in any `any` of `of`. Throws as `unify` does. */
export function collect<Kind extends ListValue | MapValue>(value: Kind, { kind, of }: CollectionType): Kind {
  const isOpen = mentions(of, "any");
  const types = isOpen ? elementTypesOf(value) : [];
  const element = types.length > 0 ? unify(types) : of;
  const widened = isOpen ? mapElements(value, (part) => widen(part, element)) : value;
  const [first = element, ...others] = mentions(element, "any") ? childValuesOf(widened).map(typeOf) : [];
  // A bare null beside a collection takes no type from it. What then happens differs from place to place.
  if (others.some((other) => isSameType(first, other) !== true)) return undecided();
  const type: CollectionType = { kind, of: value.partial && mentions(first, "any") ? UNSURE : first };
  if (widened.kind === "map") return typed(widened, type);
  const items = typed(list(widened.items, widened.origin, widened.partial), type);
  return (kind === "set" ? toSet(items) : items) as Kind;
}

/** The types of the elements, with `UNSURE` for those that are unknown. An empty list still has an element type. */
function elementTypesOf(value: ListValue | MapValue): readonly Type[] {
  const type = typeOf(value);
  return type.kind === "unsure" ? [...childValuesOf(value).map(typeOf), UNSURE] : partsOf(type);
}

/** Throws `INVALID` if the types share nothing, and `UNDECIDED` where Terraform tries one conversion after another. */
function unify(types: readonly Type[]): Type {
  const [first] = types;
  return first && types.every((type) => type === first) ? unifyAlone(first) : unifyAll(types);
}

/** Most often there is one declared type, which may have hundreds of attributes, and a null beside it. */
const unifyAlone = memoizeByIdentity((type: Type) => unifyAll([type]));

function unifyAll(types: readonly Type[]): Type {
  const definite = types.filter(({ kind }) => kind !== "any" && kind !== "unsure");
  const kinds = new Set(types.map(({ kind }) => kind));
  const [first] = definite;
  const plain = definite.filter(({ kind }) => kind === "string" || kind === "number" || kind === "bool");
  if (plain.length > 0 && plain.length < definite.length)
    return definite.length < types.length ? undecided() : invalid();
  if (kinds.has("string")) return STRING;
  if (kinds.has("unsure")) return UNSURE;
  if (!first) return ANY;
  if (kinds.has("number") && kinds.has("bool")) return kinds.has("any") ? undecided() : invalid();
  if (plain.length > 0) return first;

  const keyed = definite.filter(({ kind }) => kind === "map" || kind === "object");
  if (kinds.has("any")) return kinds.size === 2 ? ANY : undecided();
  if (keyed.length > 0 && keyed.length < definite.length) return invalid();
  if (types.every((type) => haveSameShape(type, first))) return unifyParts(first, types.map(partsOf));
  const parts = types.flatMap(partsOf);
  if (kinds.size === 1) return { kind: keyed.length > 0 ? "map" : "list", of: unify(parts) };

  const of = unlessInvalid(() => unify(parts)) ?? undecided();
  if (!kinds.has("set")) return { kind: keyed.length > 0 ? "map" : "list", of };
  // Beside a set, the elements are not unified but forced into the type of the list, or else of the set.
  const kind = kinds.has("list") ? "list" : "set";
  const forced = types.filter((type) => type.kind === kind).flatMap(partsOf);
  if (forced.every((type) => type.kind === "any")) return { kind, of: ANY };
  return forced.every((type) => isSameType(type, of)) ? { kind, of } : undecided();
}

function unifyParts(model: Type, rows: readonly (readonly Type[])[]): Type {
  const column = (index: number): Type => unify(rows.map((row) => row[index] ?? ANY));
  if (model.kind === "tuple") return { kind: "tuple", of: model.of.map((_, index) => column(index)) };
  if (model.kind !== "object") return "of" in model ? { kind: model.kind, of: column(0) } : model;
  return { kind: "object", attributes: model.attributes.map(({ name }, index) => ({ name, type: column(index) })) };
}

/** Converts to a type that `unify` gave. Unlike `convert`, it drops no attribute and forbids no edit. */
function widen(value: Value, type: Type): Value {
  if (type.kind === "any") return value;
  if (value.kind === "unknown") return typed(value, mentions(type, "any") ? UNSURE : type);
  if (isNull(value)) return typed(value, type);
  if (type.kind === "unsure") return unifyWithUnknown(value);
  if (value.kind === "scalar") {
    if (type.kind !== "string" || isString(value)) return value;
    const text = asText(value);
    if (text === undefined) return typed(unknown(value.origin), STRING);
    return markConverted(STRING, string(text, value.origin));
  }
  if (type.kind === "tuple" || type.kind === "object") {
    const parts = new Map<number | string, Type>(
      type.kind === "tuple" ? type.of.entries() : type.attributes.map(({ name, type }) => [name, type] as const),
    );
    return mapElements(value, (part, key) => widen(part, parts.get(key) ?? ANY));
  }
  if (!("of" in type)) return value;
  const widened = mapElements(value, (part) => widen(part, type.of));
  return collect(widened, type);
}

/** What is left of a value that is unified with an unknown: a number may have become a string, and a tuple a set. */
function unifyWithUnknown(value: Value): Value {
  if (isString(value)) return value;
  if (value.kind === "scalar" || value.kind === "unknown")
    return typed(isNull(value) ? value : unknown(value.origin), UNSURE);
  if (value.kind === "map") return typed(mapElements(value, unifyWithUnknown), UNSURE);
  const mayBeSet = typeOf(value).kind !== "list" && value.items.length > 1;
  // Two entries with an unknown field are all but sure to differ, and each is still worth judging.
  const identityOf = (item: Value): unknown => fingerprint(item) ?? (item.kind === "map" ? item : undefined);
  const kept = mayBeSet ? { ...value, items: uniqueBy(value.items, identityOf), partial: true } : value;
  return typed(mapElements(kept, unifyWithUnknown), UNSURE);
}

/** Maps the elements of a list or map, and takes its element type from the results. */
export function mapElements<Kind extends ListValue | MapValue>(
  value: Kind,
  change: (part: Value, key: number | string) => Value,
): Kind {
  const changed: Kind =
    value.kind === "list"
      ? { ...value, items: value.items.map(change) }
      : { ...value, fields: value.fields.map((field) => ({ ...field, value: change(field.value, field.name) })) };
  const type = typeOf(changed);
  const [first] = childValuesOf(changed);
  const isCollection = type.kind === "list" || type.kind === "set" || type.kind === "map";
  return isCollection && first ? typed(changed, { kind: type.kind, of: typeOf(first) }) : changed;
}
