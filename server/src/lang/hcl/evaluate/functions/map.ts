import { groupBy } from "../../../../base/collections";
import { fieldOf, isNull, type Field, type Origin, type Value } from "../../../../base/value";
import { elementsOf } from "../collections";
import { convert } from "../convert";
import { uneditable } from "../restrictions";
import { isSameType, STRING, STRINGS, typed, typeOf, UNSURE, type Type } from "../types";
import { byName, invalid, list, map, string, undecided, unknown } from "../values";
import { allItems, openMap, ordered, taking, text, type BuiltIn } from "./arguments";

export const MAP_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  merge(args, { origin }) {
    const all: Field[] = [];
    let [partial, doubtful] = [false, 0];
    for (const argument of args.filter((value) => !isNull(value))) {
      const next = argument.kind === "unknown" ? map([], origin, true) : openMap(argument);
      // What we cannot see may replace any field so far.
      if (next.partial) doubtful = all.length;
      for (const field of next.fields) all.push(field);
      partial ||= next.partial ?? false;
    }
    const fields = all.map((field, at) => (at < doubtful ? { ...field, value: unknown(field.value.origin) } : field));
    const types = args.map(typeOf);
    if (types.some(({ kind }) => !["any", "unsure", "map", "object"].includes(kind))) return undecided();
    if (args.length > 0 && args.every(isNull)) return undecided();
    const merged = map(fields, origin, partial);
    // Maps of one type give such a map, and anything else an object.
    const [first] = types;
    if (!first || types.some(({ kind }) => kind !== "map" && kind !== "unsure")) return merged;
    const answers = types.map((type) => isSameType(type, first));
    return answers.includes(false) ? merged : typed(merged, answers.includes(undefined) ? UNSURE : first);
  },

  lookup: taking(2, 3, ([collection, key, fallback]) => {
    const object = openMap(collection);
    const type = typeOf(object);
    // A map gives the fallback the type of its elements, and refuses one that does not fit even if it is not needed.
    const otherwise = fallback && type.kind === "map" ? convert(fallback, type.of) : fallback;
    const found = fieldOf(object, text(key))?.value;
    if (found) return found;
    if (object.partial) return undecided();
    return type.kind === "unsure" && otherwise ? convert(otherwise, UNSURE) : (otherwise ?? invalid());
  }),

  keys: taking(1, 1, ([collection], { origin }) => listed(collection, "key", origin)),
  values: taking(1, 1, ([collection], { origin }) => listed(collection, "value", origin)),

  zipmap: taking(2, 2, ([keys, values], { origin }) => {
    const [names, items] = [allItems(keys), allItems(ordered(values))];
    if (names.length !== items.length) return invalid();
    const fields = names.map((key, index) => ({
      name: text(key),
      value: items[index] ?? invalid(),
      origin: uneditable(key.origin),
    }));
    const type = typeOf(ordered(values));
    if (type.kind === "tuple") return map(fields, origin);
    return typed(map(fields, origin), type.kind === "list" ? { kind: "map", of: type.of } : UNSURE);
  }),

  transpose: taking(1, 1, ([collection], { origin, reserve }) => {
    const type: Type = { kind: "map", of: STRINGS };
    const lists = openMap(convert(collection ?? invalid(), type));
    if (lists.partial) return undecided();
    const pairs = byName(lists.fields).flatMap((field) => allItems(field.value).map((item) => ({ field, item })));
    reserve(pairs.length);
    const fields = [...groupBy(pairs, ({ item }) => text(item))].map(([name, group]): Field => {
      const keys = group.map(({ field }) => string(field.name, uneditable(field.origin)));
      return { name, value: typed(list(keys, origin), STRINGS), origin: { span: origin.span } };
    });
    return typed(map(fields, origin), type);
  }),
};

/** A map gives a list, and an object a tuple. */
function listed(collection: Value | undefined, part: "key" | "value", origin: Origin): Value {
  const object = openMap(collection);
  const { known, partial } = elementsOf(object);
  const parts = known.map((element) => element[part]);
  const result = list(parts, origin, partial);
  const type = typeOf(object);
  if (type.kind === "object") return result;
  return typed(result, type.kind === "map" ? { kind: "list", of: part === "key" ? STRING : type.of } : UNSURE);
}
