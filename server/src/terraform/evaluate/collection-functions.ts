import { type Field, fieldOf, isNull, isString, type Value } from "../../values/value";
import { allItems, type BuiltIn, openList, openMap, ordered, text, undecided, wholeNumber } from "./arguments";
import { distinct, elementsOf, toSet } from "./collections";
import { builtFrom } from "./placeholders";
import { neverNull, sameShape } from "./restrictions";
import { ANY, convert, type Type } from "./types";
import { asTruth, boolean, compareText, equals, integer, isSet, list, map, refuse, string, unknown } from "./values";

/** Terraform refuses a longer `range`. */
const LONGEST_RANGE = 1024;

export const COLLECTION_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  tostring: conversion({ kind: "string" }),
  tonumber: conversion({ kind: "number" }),
  tobool: conversion({ kind: "bool" }),
  tolist: conversion({ kind: "list", of: ANY }),
  toset: conversion({ kind: "set", of: ANY }),
  tomap: conversion({ kind: "map", of: ANY }),
  sensitive: conversion(ANY),
  nonsensitive: conversion(ANY),

  concat(args, { origin }) {
    const lists = args.filter(({ kind }) => kind !== "unknown").map(ordered);
    const partial = lists.length < args.length || lists.some((part) => part.partial);
    return list(
      lists.flatMap(({ items }) => items),
      origin,
      partial,
    );
  },

  merge(args, { origin }) {
    let fields: Field[] = [];
    let partial = false;
    for (const argument of args.filter((value) => !isNull(value))) {
      const next = argument.kind === "unknown" ? map([], origin, true) : openMap(argument);
      // What we cannot see may replace any field so far.
      if (next.partial) fields = fields.map((field) => ({ ...field, value: unknown(field.value.origin) }));
      fields = fields.concat(next.fields);
      partial ||= next.partial ?? false;
    }
    return args.length > 0 && args.every(isNull) ? undecided() : map(fields, origin, partial);
  },

  lookup([collection, key, fallback]) {
    const object = openMap(collection);
    return fieldOf(object, text(key))?.value ?? (object.partial ? undecided() : (fallback ?? refuse()));
  },

  flatten([collection], { origin }) {
    const items: Value[] = [];
    const add = (value: Value): boolean => {
      if (value.kind === "list") return value.items.map(add).includes(true) || (value.partial ?? false);
      if (value.kind !== "unknown") items.push(value);
      return value.kind === "unknown";
    };
    const partial = add(openList(collection));
    // A null that has a list's type is refused, and we keep no type for a null.
    return items.some(isNull) ? undecided() : list(items, origin, partial);
  },

  compact([collection], { origin }) {
    const { items, partial = false } = openList(collection);
    const known = items.filter(({ kind }) => kind !== "unknown");
    const kept = known.filter((item) => !isNull(item) && text(item) !== "");
    return list(kept.map(asListedString), origin, partial || known.length < items.length);
  },

  distinct: ([collection]) => distinct(openList(collection)),

  setunion(args, { origin }) {
    const sets = args.map(openList);
    return toSet(
      list(
        sets.flatMap(({ items }) => items),
        origin,
        sets.some(({ partial }) => partial),
      ),
    );
  },

  coalesce(args) {
    const first = args.find((value) => !isNull(value) && !(isString(value) && value.text === ""));
    return neverNull(first ?? refuse());
  },

  coalescelist(args) {
    if (args.some(isSet)) return refuse();
    return args.find((value) => !isNull(value) && allItems(value).length > 0) ?? refuse();
  },

  keys([collection], { origin }) {
    const { known, partial } = elementsOf(openMap(collection));
    return list(
      known.map(({ key }) => key),
      origin,
      partial,
    );
  },

  values([collection], { origin }) {
    const { known, partial } = elementsOf(openMap(collection));
    return list(
      known.map(({ value }) => value),
      origin,
      partial,
    );
  },

  zipmap([keys, values], { origin }) {
    const [names, items] = [allItems(keys), allItems(ordered(values))];
    if (names.length !== items.length) return refuse();
    const fields = names.map((key, index) => ({
      name: text(key),
      value: items[index] ?? refuse(),
      origin: { span: key.origin.span, trail: key.origin.trail },
    }));
    return map(fields, origin);
  },

  length([value], { origin }) {
    if (isString(value)) return /^[ -~]*$/.test(value.text) ? integer(value.text.length, origin) : undecided();
    // A number may have become a string in a conversion that we do not follow.
    if (value?.kind === "scalar" && !isNull(value)) return undecided();
    const { known, partial } = elementsOf(value ?? refuse());
    return partial ? undecided() : integer(known.length, origin);
  },

  contains([collection, wanted], { origin }) {
    const { items, partial } = openList(collection);
    if (!wanted || isNull(wanted)) return undecided();
    const answers = items.map((item) => equals(item, wanted));
    if (answers.includes(true)) return boolean(true, origin);
    return partial || answers.includes(undefined) ? undecided() : boolean(false, origin);
  },

  element([collection, position]) {
    const [items, index] = [allItems(ordered(collection)), wholeNumber(position)];
    return index < 0 ? undecided() : (items[index % items.length] ?? refuse());
  },

  one([collection]) {
    const [first, ...others] = allItems(collection);
    return others.length > 0 ? refuse() : (first ?? undecided());
  },

  slice([collection, from, to], { origin }) {
    const [items, start, end] = [allItems(ordered(collection)), wholeNumber(from), wholeNumber(to)];
    return start < 0 || start > end || end > items.length ? refuse() : list(items.slice(start, end), origin);
  },

  reverse: ([collection], { origin }) => list(allItems(collection).toReversed(), origin),

  sort([collection], { origin }) {
    const strings = allItems(collection).map(asListedString);
    return list(
      strings.sort((a, b) => compareText(text(a), text(b))),
      origin,
    );
  },

  range(args, { origin, reserve }) {
    const numbers = args.map(wholeNumber);
    const [start = 0, end = 0, step = end < start ? -1 : 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
    const length = Math.ceil((end - start) / step);
    if (step === 0 || (end - start) * step < 0 || length > LONGEST_RANGE) return undecided();
    reserve(length);
    return list(
      Array.from({ length }, (_, index) => integer(start + index * step, origin)),
      origin,
    );
  },

  alltrue: ([collection], { origin }) => boolean(truths(collection).every(Boolean), origin),
  anytrue: ([collection], { origin }) => boolean(truths(collection).some(Boolean), origin),
  min: (args, { origin }) =>
    integer(
      args.map(wholeNumber).reduce((a, b) => Math.min(a, b), Infinity),
      origin,
    ),
  max: (args, { origin }) =>
    integer(
      args.map(wholeNumber).reduce((a, b) => Math.max(a, b), -Infinity),
      origin,
    ),
};

function conversion(type: Type): BuiltIn {
  return ([value]) => convert(value ?? refuse(), type);
}

/** An item for a function that takes strings alone. */
function asListedString(item: Value): Value {
  return neverNull(sameShape(builtFrom([item], string(text(item), item.origin))));
}

function truths(collection: Value | undefined): boolean[] {
  return allItems(collection).map((item) => !isNull(item) && (asTruth(item) ?? undecided()));
}
