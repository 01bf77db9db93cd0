// An empty default in a root module stands for a value that a `-var-file`, or a caller we cannot see, will supply.
import { isNull, isString, unknownBecause, type Field, type Value } from "../../../base/value";

/** `""`, null, or a collection that holds nothing else. */
export function isBlankValue(value: Value): boolean {
  if (value.kind === "list") return value.items.every(isBlankValue);
  if (value.kind === "map") return value.fields.every((field) => isBlankValue(field.value));
  return isNull(value) || (isString(value) && value.text === "");
}

/** Marks each scalar. They still decide conditions, since `var.x != ""` is how an optional input is tested. */
export function asPlaceholder(value: Value): Value {
  if (value.kind === "list") return { ...value, items: value.items.map(asPlaceholder) };
  if (value.kind === "map") {
    return { ...value, fields: value.fields.map((field) => ({ ...field, value: asPlaceholder(field.value) })) };
  }
  const marked = { ...value, isPlaceholder: true };
  return marked;
}

/** The value with each placeholder in it unknown, but for those in fields that are `kept`. */
export function withoutBlanks(value: Value, isKept?: (field: Field) => boolean): Value {
  if (value.kind === "list") return { ...value, items: value.items.map((item) => withoutBlanks(item, isKept)) };
  if (value.kind !== "map") return isPlaceholder(value) ? unknownBecause("unset-variable", value.origin) : value;
  const within = (field: Field): Field =>
    isKept?.(field) ? field : { ...field, value: withoutBlanks(field.value, isKept) };
  return { ...value, fields: value.fields.map(within) };
}

export function isPlaceholder(value: Value): boolean {
  return "isPlaceholder" in value;
}

/** A string that is built from a placeholder has a gap in it, and so is one too. */
export function builtFrom(parts: readonly Value[], result: Value): Value {
  const hasGap = (part: Value): boolean => (part.kind === "list" ? part.items.some(hasGap) : isPlaceholder(part));
  return isString(result) && parts.some(hasGap) ? asPlaceholder(result) : result;
}
