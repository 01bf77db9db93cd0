// Fixes for a value of the wrong form, such as a map or a string where a list or an entry belongs.
import { allDefined, groupBy } from "../../base/collections";
import { quote } from "../../base/display";
import type { Data, DataMap } from "../../base/edit";
import { dataOf, isNull, isPartial, isString, write, type Field, type MapValue, type Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { looksLikeEntry, readEntry } from "../../model/lists/entry";
import { parseTaintString, printTaintString, type TaintString } from "../../model/lists/key-syntax";
import { safeFix, unsafeFix, type Fix, type MakeFix } from "../rule";
import { isKeylessExists, manualIf } from "./fixes";
import { entryNoun, wantedForm } from "./wording";

/** For a string that spells out a list. */
function spellsKeylessExists(text: string): boolean {
  const count = (word: RegExp): number => text.match(word)?.length ?? 0;
  return count(/\bExists\b/g) > count(/\bkey["']?:/g);
}

export function toList(value: Value, dialect: Dialect): Fix | undefined {
  if (value.kind !== "map" && !isString(value)) return undefined;
  if (value.kind === "map" ? value.fields.length === 0 && !value.partial : !value.text.trim()) {
    const title = `Change the empty ${value.kind === "map" ? "map" : "string"} to []`;
    return (dialect.emptyListCounts ? unsafeFix : safeFix)(title, write(value, { op: "set", to: [] }));
  }
  if (value.kind === "map") return manualIf(isKeylessExists(value), mapToList(value, dialect));
  const unquoted = safeFix("Turn the string into a list", write(value, { op: "unquote" }));
  if (unquoted) return manualIf(spellsKeylessExists(value.text), unquoted);
  const taints = allDefined(taintsIn(value, dialect));
  if (!taints) return undefined;
  const patch = write(value, { op: "set", to: taints.map((taint) => entryData(taint, dialect)) });
  return fixFor(taints, dialect)(`Turn the string into a list of ${dialect.holds}`, patch);
}

export function toEntry(value: Value, dialect: Dialect): Fix | undefined {
  if (value.kind === "list") return value.items.every((item) => item.kind === "map") ? unwrap(value) : undefined;
  const taint = isString(value) ? parseTaintString(value.text, dialect.effects) : undefined;
  if (!taint) return undefined;
  const patch = write(value, { op: "set", to: entryData(taint, dialect) });
  return fixFor([taint], dialect)(`Split the string into the fields of a ${entryNoun(dialect)}`, patch);
}

function unwrap(list: Value): Fix | undefined {
  return safeFix("Flatten the nested list", write(list, { op: "unwrap" }));
}

/** The fix is a guess if a taint has no effect, or the dialect needs further fields. */
function fixFor(taints: readonly TaintString[], { choices }: Dialect): MakeFix {
  return taints.every(({ effect }) => effect) && !choices ? safeFix : unsafeFix;
}

/** The entry that `key=value:Effect` stands for. */
export function entryData({ key, value, effect }: TaintString, { fields, required, choices = {} }: Dialect): DataMap {
  const parts = [
    [fields.key, key],
    [fields.operator, value === undefined ? "Exists" : "Equal"],
    [fields.value, value ?? (required.includes("value") ? "" : undefined)],
    [fields.effect, effect],
    ...Object.entries(choices).map(([name, [usual]]) => [name, usual]),
  ];
  return Object.fromEntries(parts.filter((part): part is [string, string] => !part.includes(undefined)));
}

function mapToList(map: MapValue, dialect: Dialect): Fix | undefined {
  if (looksLikeEntry(map, dialect)) {
    const fix = map.repeats?.length ? unsafeFix : safeFix;
    return fix(`Turn the map into a list of one ${entryNoun(dialect)}`, write(map, { op: "wrap" }));
  }
  // Entries under names of their own, or the `key: value:Effect` form of some installers.
  const to = map.fields.map((field) => {
    if (looksLikeEntry(field.value, dialect)) return dataOf(field.value);
    const taint = taintOfRow(field, dialect);
    return taint && entryData(taint, dialect);
  });
  if (map.partial || !to.every((entry) => entry !== undefined)) return undefined;
  return unsafeFix(`Turn the map into a list of ${dialect.holds}`, write(map, { op: "set", to }));
}

/** For an entry of a list of strings. */
export function toTaintString(value: Value, dialect: Dialect): Fix | undefined {
  if (isNull(value)) return safeFix("Remove the empty taint", write(value, { op: "remove" }));
  if (value.kind === "list") return value.items.every(isString) ? unwrap(value) : undefined;
  const [taint, ...others] = allDefined(taintsIn(value, dialect)) ?? [];
  if (!taint || others.length > 0) return undefined;
  const to = printTaintString(taint);
  return fixFor([taint], dialect)(`Change the taint to ${quote(to)}`, write(value, { op: "set", to }));
}

/** Rewrites taints of any form in the dialect's own. */
export function toForm(value: Value, dialect: Dialect): Fix | undefined {
  if (dialect.form === "list") return toList(value, dialect);
  if (dialect.form === "single") return toEntry(value, dialect);
  const taints = allDefined(taintsIn(value, dialect));
  const to = taints && dataIn(taints, dialect);
  if (!taints || to === undefined) return undefined;
  const title = `Write the taints as ${wantedForm({ ...dialect, otherForm: undefined })}`;
  return fixFor(taints, dialect)(title, write(value, { op: "set", to }));
}

function dataIn(taints: readonly TaintString[], dialect: Dialect): Data | undefined {
  if (dialect.form === "strings") return taints.map(printTaintString);
  if (dialect.form === "joined") return taints.map(printTaintString).join(",");
  const keys = groupBy(taints, ({ key }) => key);
  const rows = taints.map((taint): [string, Data] => {
    const { key, value = "", effect = "" } = taint;
    if (dialect.form === "table") return [key, `${value}:${effect}`];
    return [keys.get(key)?.length === 1 ? key : `${key}_${effect.toLowerCase()}`, entryData(taint, dialect)];
  });
  // Two taints under one name would be one.
  return new Map(rows).size === rows.length ? Object.fromEntries(rows) : undefined;
}

/**
 * The taints that a value stands for in any tool's form, with the effects in the dialect's spelling. Undefined stands for
 * a part that is unknown or invalid, or would be lost.
 */
function taintsIn(value: Value, dialect: Dialect): (TaintString | undefined)[] {
  if (isPartial(value)) return [undefined];
  if (value.kind === "list") return value.items.flatMap((item) => taintsIn(item, dialect));
  if (value.kind === "map") {
    if (value.repeats?.length) return [undefined];
    if (looksLikeEntry(value, dialect)) return [taintOfEntry(value, dialect)];
    return value.fields.flatMap((row) =>
      isString(row.value) ? taintOfRow(row, dialect) : taintsIn(row.value, dialect),
    );
  }
  if (!isString(value)) return [undefined];
  const texts = value.text.trim() === "" ? [] : value.text.split(",");
  return texts.map((text) => parseTaintString(text.trim(), dialect.effects));
}

function taintOfEntry(written: Value, dialect: Dialect): TaintString | undefined {
  const { key, value, effect, extras } = readEntry(written, { ...dialect, convertsScalars: true });
  if (!key.text || value.text === undefined || effect.text === undefined || extras.length > 0) return undefined;
  return parseTaintString(printTaintString({ key: key.text, value: value.text, effect: effect.text }), dialect.effects);
}

/** `key: value:Effect`, `key: Effect`, or the `key=value: Effect` that an extra space makes of a string. */
function taintOfRow({ name, value }: Field, { effects }: Dialect): TaintString | undefined {
  return isString(value)
    ? parseTaintString(`${name}${value.text.includes(":") ? "=" : ":"}${value.text}`, effects)
    : undefined;
}
