import { fieldOf, isString, stringAt, type Field, type MapValue, type Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { looksLikeEntry } from "./entry";

/** A field that has slid out of the last entry of a list, and now stands beside the list. */
export interface Stranded {
  readonly field: Field;
  readonly entry: MapValue;
}

export function strandedBeside(parent: MapValue | undefined, holder: Field, dialect: Dialect): Stranded | undefined {
  const { value: list } = holder;
  const entry = list.kind === "list" ? list.items.at(-1) : undefined;
  const field = parent?.fields[parent.fields.findIndex(({ name }) => name === holder.name) + 1];
  if (entry?.kind !== "map" || !field || fieldOf(entry, field.name) || !looksLikeEntry(entry, dialect))
    return undefined;
  // A list in brackets ends after its last entry, and indentation means nothing to it.
  const [whole, last, next] = [list.origin.span, entry.origin.span, field.origin.span];
  const isNext = whole.end === last.end && last.file === next.file && last.end <= next.start;
  return isNext && isWantedBy(entry, field, dialect) ? { field, entry } : undefined;
}

/** The parent may have a `key`, `value` or `operator` of its own, so the entry has to call for this one. */
function isWantedBy(entry: Value, { name, value }: Field, { fields, effects, operators }: Dialect): boolean {
  if (value.kind !== "scalar") return false;
  const operator = stringAt(entry, fields.operator ?? "");
  if (name === fields.effect) return effects.includes(value.text);
  if (name === fields.operator) return operators.includes(value.text);
  if (name === fields.value) return operator !== "Exists";
  if (name === fields.key) return isString(value) && (operator !== "Exists" || value.text.includes("/"));
  return name === fields.seconds;
}
