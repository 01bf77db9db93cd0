import { isNull, isString, type Value } from "../../../../base/value";
import { taking, undecided, type BuiltIn } from "../arguments";
import { neverNull } from "../restrictions";
import { ANY, typeOf, type Type } from "../type-of";
import { convert } from "../types";
import { besides } from "../unify";
import { refuse } from "../values";

export const TYPE_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  tostring: conversion({ kind: "string" }),
  tonumber: conversion({ kind: "number" }),
  tobool: conversion({ kind: "bool" }),
  tolist: conversion({ kind: "list", of: ANY }),
  toset: conversion({ kind: "set", of: ANY }),
  tomap: conversion({ kind: "map", of: ANY }),
  sensitive: conversion(ANY),
  nonsensitive: conversion(ANY),

  coalesce(args) {
    const isEmpty = (value: Value): boolean => isNull(value) || (isString(value) && value.text === "");
    const first = args.find((value) => !isEmpty(value)) ?? refuse();
    return first.kind === "unknown" ? undecided() : neverNull(besides(first, args.map(typeOf)));
  },
};

function conversion(type: Type): BuiltIn {
  return taking(1, 1, ([value]) => convert(value ?? refuse(), type));
}
