import { restricted } from "../../../../base/edit";
import type { ListValue, Origin, Value } from "../../../../base/value";
import { toSet } from "../collections";
import { STEPS_A_COPY } from "../scope";
import { ANY, mentions, partsOf, typed, typeOf, type Type } from "../types";
import { collect, unifyWith } from "../unify";
import { fingerprint, isSet, list } from "../values";
import { allItems, openList, taking, undecided, type BuiltIn } from "./arguments";

export const SET_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  setunion: taking(1, Infinity, (args, { origin }) => {
    const sets = setsOfOneType(args);
    const items = sets.flatMap((set) => set.items);
    return setLike(sets, items, origin);
  }),

  setintersection: taking(1, Infinity, (args, { origin }) => {
    const sets = setsOfOneType(args);
    const [first, ...others] = sets;
    const prints = others.map(printsIn);
    const items = openList(first).items.filter((item) => prints.every((other) => other.has(fingerprint(item))));
    return setLike(sets, items, origin);
  }),

  setsubtract: taking(2, 2, (args, { origin }) => {
    const sets = setsOfOneType(args);
    const [kept, unwanted] = [openList(sets[0]), openList(sets[1])];
    if (unwanted.partial) return undecided();
    const prints = printsIn(unwanted);
    const items = kept.items.filter((item) => !prints.has(fingerprint(item)));
    return setLike(sets, items, origin);
  }),

  setproduct: taking(2, Infinity, (args, { origin, reserve }) => {
    const factors = args.map((argument) => collect(openList(argument), { kind: "list", of: ANY }));
    if (args.some((argument) => typeOf(argument).kind === "unsure")) return undecided();
    reserve(factors.reduce((size, { items }) => size * Math.max(items.length, 1), factors.length * STEPS_A_COPY));
    const rows = factors.reduce<Value[][]>(
      (starts, factor) => starts.flatMap((start) => allItems(factor).map((item) => [...start, asFactor(item)])),
      [[]],
    );
    const of: Type = { kind: "tuple", of: factors.flatMap((factor) => partsOf(typeOf(factor))) };
    const tuples = rows.map((row) => list(row, origin));
    const product = typed(list(tuples, origin), { kind: "list", of });
    return args.some(isSet) ? toSet(product) : product;
  }),
};

function setsOfOneType(args: readonly Value[]): ListValue[] {
  const sets = args.map((argument) => collect(openList(argument), { kind: "set", of: ANY }));
  // An empty set with no type does not affect the common type.
  const types = sets.filter((set) => set.items.length > 0 || !mentions(typeOf(set), "any")).map(typeOf);
  if (types.some((type) => mentions(type, "any") || mentions(type, "unsure"))) return undecided();
  return sets.map((set) => (types.length > 0 ? openList(unifyWith(typed(set, typeAmong(set, types)), types)) : set));
}

function typeAmong(set: ListValue, types: readonly Type[]): Type {
  return mentions(typeOf(set), "any") ? (types[0] ?? ANY) : typeOf(set);
}

function printsIn({ items }: ListValue): Set<string | undefined> {
  return new Set(items.map(fingerprint));
}

function setLike(sets: readonly ListValue[], items: readonly Value[], origin: Origin): Value {
  const partial = sets.some((set) => set.partial);
  return toSet(typed(list(items, origin, partial), typeOf(openList(sets[0]))));
}

/** To take an item out of its list would remove every row that has it, so that is not offered. */
function asFactor(item: Value): Value {
  const syntax = restricted(item.origin.syntax, ({ op }) => op !== "remove");
  return { ...item, origin: { ...item.origin, syntax } };
}
