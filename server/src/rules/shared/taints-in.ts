// The taints that a value stands for, whichever tool's form it has, for a fix to write in another.
import { isPartial, isString, type Field, type Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import { looksLikeEntry, readEntry } from "../../model/lists/entry";
import { parseTaintString, printTaintString, type TaintString } from "../../model/lists/names";

/** With the effects in the dialect's spelling. Undefined if any part is unknown or invalid, or would be lost. */
export function taintsIn(value: Value, dialect: Dialect): TaintString[] | undefined {
  const taints = isPartial(value) ? undefined : candidatesIn(value, dialect);
  return taints?.every((taint) => taint !== undefined) ? taints : undefined;
}

function candidatesIn(value: Value, dialect: Dialect): (TaintString | undefined)[] {
  const within = (inner: Value): (TaintString | undefined)[] => taintsIn(inner, dialect) ?? [undefined];
  if (value.kind === "list") return value.items.flatMap(within);
  if (value.kind === "map") {
    if (value.repeats?.length) return [undefined];
    if (looksLikeEntry(value, dialect)) return [taintOfEntry(value, dialect)];
    return value.fields.flatMap((row) => (isString(row.value) ? [taintOfRow(row, dialect)] : within(row.value)));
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

/** `key: value:Effect`, `key: Effect`, or the `key=value: Effect` that a stray space makes of a string. */
export function taintOfRow({ name, value }: Field, { effects }: Dialect): TaintString | undefined {
  return isString(value)
    ? parseTaintString(`${name}${value.text.includes(":") ? "=" : ":"}${value.text}`, effects)
    : undefined;
}
