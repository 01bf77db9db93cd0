import { restricted } from "../../../../base/edit";
import { isPartial, type ListValue, type Value } from "../../../../base/value";
import { fingerprint, isSet, toSet } from "../collections";
import { STEPS_A_COPY } from "../scope";
import { ANY, mentions, partsOf, typed, typeOf, type Type } from "../types";
import { collect, unifyWith } from "../unify";
import { invalid, list, undecided } from "../values";
import { allItems, openList, taking, type BuiltIn } from "./arguments";

export const SET_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  setunion: setOperation(1, Infinity, (first, others) => [first, ...others].flatMap(({ items }) => items)),

  setintersection: setOperation(1, Infinity, ({ items }, others) => {
    const prints = others.map(printsIn);
    return items.filter((item) => prints.every((other) => other.has(fingerprint(item))));
  }),

  setsubtract: setOperation(2, 2, ({ items }, [unwanted]) => {
    const prints = unwanted && !unwanted.partial ? printsIn(unwanted) : undecided();
    return items.filter((item) => !prints.has(fingerprint(item)));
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

/** A function of sets, which are given one type. `pick` gives the items of the result. */
function setOperation(fewest: number, most: number, pick: (first: ListValue, others: ListValue[]) => Value[]): BuiltIn {
  return taking(fewest, most, (args, { origin, reserve }) => {
    reserve(0, args.length ** 2);
    const [first = invalid(), ...others] = setsOfOneType(args);
    return toSet(typed(list(pick(first, others), origin, [first, ...others].some(isPartial)), typeOf(first)));
  });
}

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

/** To take an item out of its list would remove every row that has it, so that is not offered. */
function asFactor(item: Value): Value {
  const syntax = restricted(item.origin.syntax, ({ op }) => op !== "remove");
  return { ...item, origin: { ...item.origin, syntax } };
}
