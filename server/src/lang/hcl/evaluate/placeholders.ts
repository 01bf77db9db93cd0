// An empty default in a root module stands for a value that a `-var-file`, or a caller we cannot see, will supply.
import {
  childValuesOf,
  isNull,
  isString,
  mapLeaves,
  unknownBecause,
  type Field,
  type Value,
} from "../../../base/value";

/** `""`, null, or a collection that holds nothing else. */
export function isBlankValue(value: Value): boolean {
  if (value.kind === "list" || value.kind === "map") return childValuesOf(value).every(isBlankValue);
  return isNull(value) || (isString(value) && value.text === "");
}

/** Marks each scalar. They still decide conditions, since `var.x != ""` is how an optional input is tested. */
export function asPlaceholder(value: Value): Value {
  return mapLeaves(value, (leaf) => ({ ...leaf, isPlaceholder: true }));
}

/** The value with each placeholder in it unknown, but for those in fields that are `kept`. */
export function withoutBlanks(value: Value, isKept?: (field: Field) => boolean): Value {
  return mapLeaves(
    value,
    (leaf) => (isPlaceholder(leaf) ? unknownBecause("unset-variable", leaf.origin) : leaf),
    isKept,
  );
}

export function isPlaceholder(value: Value): boolean {
  return "isPlaceholder" in value;
}

/** A string that is built from a placeholder is incomplete, and so is a placeholder too. */
export function builtFrom(parts: readonly Value[], result: Value): Value {
  const hasGap = (part: Value): boolean => (part.kind === "list" ? part.items.some(hasGap) : isPlaceholder(part));
  return isString(result) && parts.some(hasGap) ? asPlaceholder(result) : result;
}
