import { isNull, isString, type ListValue, type Origin, type Value } from "../../../../base/value";
import { hasKnownText } from "../../text/pieces";
import { distinctItems, elementsOf } from "../collections";
import { equals } from "../operators";
import { builtFrom } from "../placeholders";
import { neverNull, sameShape } from "../restrictions";
import { ANY, STRINGS, typed, typeOf, UNSURE } from "../types";
import { collect, unifyWith } from "../unify";
import {
  asTruth,
  boolean,
  compareText,
  integer,
  invalid,
  list,
  nullValue,
  string,
  undecided,
  unlessInvalid,
} from "../values";
import { allItems, openList, ordered, plainAscii, taking, text, wholeNumber, type BuiltIn } from "./arguments";

export const LIST_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  concat: taking(1, Infinity, (args, { origin, reserve }) => {
    const given = args.filter(({ kind }) => kind !== "unknown").map(ordered);
    const types = args.map(typeOf);
    // Lists are given one type if they can have one. With a tuple among them, each item stays as it is.
    const mayUnify = types.every(({ kind }) => kind !== "tuple");
    if (mayUnify) reserve(0, args.length ** 2);
    const unified = mayUnify ? unlessInvalid(() => given.map((part) => openList(unifyWith(part, types)))) : undefined;
    const lists = unified ?? given;
    const partial = lists.length < args.length || lists.some((part) => part.partial);
    const items = lists.flatMap((part) => part.items);
    const joined = list(items, origin, partial);
    if (!unified) return joined;
    const model = lists.find((part) => part.items.length > 0) ?? lists[0];
    const type = model ? typeOf(model) : UNSURE;
    return type.kind === "list" ? collect(joined, type) : typed(joined, UNSURE);
  }),

  flatten: taking(1, 1, ([collection], { origin }) => {
    const items: Value[] = [];
    const add = (value: Value): boolean => {
      if (value.kind === "list") return value.items.map(add).includes(true) || (value.partial ?? false);
      if (value.kind !== "unknown") items.push(value);
      return value.kind === "unknown";
    };
    const partial = add(openList(collection));
    const mayBeList = (item: Value): boolean => ["list", "set", "tuple", "unsure"].includes(typeOf(item).kind);
    return items.some((item) => isNull(item) && mayBeList(item)) ? undecided() : list(items, origin, partial);
  }),

  compact: taking(1, 1, ([collection], { origin }) => {
    const { items, partial = false } = openList(collection);
    const decided = items.filter((item) => item.kind !== "unknown" || hasKnownText(item));
    const kept = decided.flatMap((item) => {
      if (item.kind === "unknown") return [item];
      return isNull(item) || text(item) === "" ? [] : [asListedString(item)];
    });
    return typed(list(kept, origin, partial || decided.length < items.length), STRINGS);
  }),

  distinct: taking(1, 1, ([collection]) => distinctItems(asList(collection))),

  coalescelist(args) {
    if (args.some(isNull)) return undecided();
    const lists = args.map((value) => (value.kind === "unknown" ? list([], value.origin, true) : ordered(value)));
    const first = lists.find(({ items, partial = false }) => items.length > 0 || partial) ?? invalid();
    return first.items.length > 0 ? first : undecided();
  },

  length: taking(1, 1, ([value], { origin }) => {
    if (isString(value)) return integer(plainAscii(value.text).length, origin);
    const { known, partial } = elementsOf(value ?? invalid());
    return partial ? undecided() : integer(known.length, origin);
  }),

  contains: taking(2, 2, ([collection, wanted], { origin }) => {
    const { items, partial } = openList(collection);
    if (!wanted || isNull(wanted)) return undecided();
    const answers = items.map((item) => equals(item, wanted));
    if (answers.includes(true)) return boolean(true, origin);
    return partial || answers.includes(undefined) ? undecided() : boolean(false, origin);
  }),

  index: taking(2, 2, ([collection, wanted], { origin }) => {
    const items = allItems(ordered(collection));
    if (!wanted || isNull(wanted)) return undecided();
    const position = items.findIndex((item) => equals(item, wanted) ?? undecided());
    return position < 0 ? invalid() : integer(position, origin);
  }),

  element: taking(2, 2, ([collection, position]) => {
    const [items, index] = [allItems(ordered(collection)), wholeNumber(position)];
    // Before Terraform 1.10, a negative index is refused.
    return index < 0 ? undecided() : (items[index % items.length] ?? invalid());
  }),

  one: taking(1, 1, ([collection], { origin }) => {
    const [first, ...others] = allItems(collection);
    if (others.length > 0) return invalid();
    const type = typeOf(openList(collection));
    return first ?? typed(nullValue(origin), type.kind === "tuple" ? ANY : "of" in type ? type.of : UNSURE);
  }),

  slice: taking(3, 3, ([collection, from, to], { origin }) => {
    const [items, start, end] = [allItems(ordered(collection)), wholeNumber(from), wholeNumber(to)];
    if (start < 0 || start > end || end > items.length) return invalid();
    return drawnFrom(ordered(collection), items.slice(start, end), origin);
  }),

  reverse: taking(1, 1, ([collection], { origin }) =>
    drawnFrom(openList(collection), allItems(collection).toReversed(), origin),
  ),

  sort: taking(1, 1, ([collection], { origin }) => {
    const strings = allItems(collection).map(asListedString);
    strings.sort((a, b) => compareText(text(a), text(b)));
    return typed(list(strings, origin), STRINGS);
  }),

  chunklist: taking(2, 2, ([collection, size], { origin }) => {
    const [whole, wanted] = [asList(collection), wholeNumber(size)];
    if (wanted < 0) return invalid();
    const items = allItems(whole);
    const length = wanted || items.length || 1;
    const chunks = Array.from({ length: Math.ceil(items.length / length) }, (_, index) =>
      drawnFrom(whole, items.slice(index * length, (index + 1) * length), origin),
    );
    return typed(list(chunks, origin), { kind: "list", of: typeOf(whole) });
  }),

  matchkeys: taking(3, 3, ([collection, given, sought], { origin, reserve }) => {
    const [values, keyList, wantedList] = [asList(collection), asList(given), asList(sought)];
    const keys = allItems(unifyWith(keyList, [typeOf(wantedList)]));
    const wanted = allItems(unifyWith(wantedList, [typeOf(keyList)]));
    if (keys.length !== allItems(values).length) return invalid();
    reserve(keys.length * wanted.length);
    const isWanted = keys.map((key) => wanted.some((each) => equals(key, each) ?? undecided()));
    const items = values.items.filter((_, index) => isWanted[index]);
    return drawnFrom(values, items, origin);
  }),

  alltrue: taking(1, 1, ([collection], { origin }) => boolean(truths(collection).every(Boolean), origin)),
  anytrue: taking(1, 1, ([collection], { origin }) => boolean(truths(collection).some(Boolean), origin)),
};

/** For a parameter of type `list(any)`. */
function asList(collection: Value | undefined): ListValue {
  return collect(openList(collection), { kind: "list", of: ANY });
}

/** Some items of a tuple are a tuple, and those of a list or set are a list. */
function drawnFrom(whole: ListValue, items: readonly Value[], origin: Origin): ListValue {
  const type = typeOf(whole);
  if (type.kind === "tuple") return list(items, origin);
  return typed(list(items, origin), "of" in type ? { kind: "list", of: type.of } : UNSURE);
}

/** An item for a function that takes strings alone. */
function asListedString(item: Value): Value {
  return neverNull(sameShape(builtFrom([item], string(text(item), item.origin))));
}

function truths(collection: Value | undefined): boolean[] {
  return allItems(collection).map((item) => !isNull(item) && (asTruth(item) ?? undecided()));
}
