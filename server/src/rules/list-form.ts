// How to repair a value that stands where a list, or one entry of it, belongs.
import type { Dialect } from "../catalog/dialects";
import { looksLikeEntry } from "../scheduling/entry";
import { parseTaintString, type TaintString } from "../scheduling/names";
import type { DataMap } from "../values/edit";
import { dataOf, isString, type MapValue, type Value, write } from "../values/value";
import { type Fix, safeFix, unsafeFix } from "./rule";
import { entryNoun } from "./wording";

export function toList(value: Value, dialect: Dialect): Fix | undefined {
  const isEmpty =
    value.kind === "map" ? value.fields.length === 0 && !value.partial : isString(value) && !value.text.trim();
  if (isEmpty)
    return (dialect.emptyListCounts ? unsafeFix : safeFix)("Change to []", write(value, { op: "set", to: [] }));
  if (value.kind === "map") return mapToList(value, dialect);
  if (!isString(value)) return undefined;

  const unquoted = safeFix("Write it as a list, not a string", write(value, { op: "unquote" }));
  const taints = value.text.split(",").map((text) => parseTaintString(text.trim(), dialect.effects));
  if (unquoted || !taints.every((taint) => taint !== undefined)) return unquoted;
  const to = taints.map((taint) => entryData(taint, dialect));
  const fix = taints.every(({ effect }) => effect) ? safeFix : unsafeFix;
  return fix(`Write it as a list of ${dialect.holds}`, write(value, { op: "set", to }));
}

export function toEntry(value: Value, dialect: Dialect): Fix | undefined {
  if (value.kind === "list") {
    const isEntries = value.items.every((item) => item.kind === "map");
    return isEntries ? safeFix("Remove the extra list", write(value, { op: "unwrap" })) : undefined;
  }
  const taint = isString(value) ? parseTaintString(value.text, dialect.effects) : undefined;
  if (!taint) return undefined;
  const patch = write(value, { op: "set", to: entryData(taint, dialect) });
  return (taint.effect ? safeFix : unsafeFix)(`Write it as the fields of a ${entryNoun(dialect)}`, patch);
}

/** The entry that `key=value:Effect` stands for. */
export function entryData({ key, value, effect }: TaintString, { fields, required }: Dialect): DataMap {
  const parts = [
    [fields.key, key],
    [fields.operator, value === undefined ? "Exists" : "Equal"],
    [fields.value, value ?? (required.includes("value") ? "" : undefined)],
    [fields.effect, effect],
  ];
  return Object.fromEntries(parts.filter((part): part is [string, string] => !part.includes(undefined)));
}

function mapToList(map: MapValue, dialect: Dialect): Fix | undefined {
  if (looksLikeEntry(map, dialect)) {
    return (map.repeats?.length ? unsafeFix : safeFix)("Make it a list of one entry", write(map, { op: "wrap" }));
  }
  // Entries under names of their own, or the `key: value:Effect` form of some installers.
  const to = map.fields.map(({ name, value }) => {
    if (looksLikeEntry(value, dialect)) return dataOf(value);
    if (!isString(value)) return undefined;
    const taint = parseTaintString(`${name}${value.text.includes(":") ? "=" : ":"}${value.text}`, dialect.effects);
    return taint && entryData(taint, dialect);
  });
  if (map.partial || !to.every((entry) => entry !== undefined)) return undefined;
  return unsafeFix(`Write it as a list of ${dialect.holds}`, write(map, { op: "set", to }));
}
