// Edits to the settings of one pool. None touches text that other pools share, since they would get its taints.
import { groupBy } from "../../base/collections";
import { isDataList, isDataMap, type Data, type Patch } from "../../base/edit";
import { memoizeByIdentity } from "../../base/memoize";
import { contains, spanKey } from "../../base/span";
import { StringContent } from "../../base/string-content";
import { fieldOf, isNull, write, type MapValue, type Origin, type Value } from "../../base/value";
import type { Path } from "../../catalog/row";
import { valuesIn } from "../lists/by-name";
import type { PoolSettings } from "./settings";

export function isWrittenIn(pool: MapValue, { span }: Origin): boolean {
  return contains(pool.origin.span, span);
}

/** The same, unless an alias gives it to another pool too. */
export function isOwn({ map, object }: PoolSettings, value: Value): boolean {
  return isWrittenIn(map, value.origin) && (usesIn(object).get(textKey(value))?.length ?? 0) <= 1;
}

const usesIn = memoizeByIdentity((object: MapValue) => groupBy(valuesIn(object), textKey));

/** An alias of a string has a place of its own, and the text of its anchor. */
function textKey(value: Value): string {
  return spanKey((StringContent.written(value)?.originOf(0, 1) ?? value.origin).span);
}

export function unlessShared(patch: Patch | undefined): Patch | undefined {
  return patch?.risky ? undefined : patch;
}

/** The data, below new maps of these names. */
export function nested(path: Path, data: Data): Data {
  return path.reduceRight((inner, name): Data => ({ [name]: inner }), data);
}

/** Adds a setting, or adds the entries of `data` to the list or map that is there. Of a scalar, only a switch is set. */
export function addSetting(pool: MapValue, path: Path, data: Data): Patch | undefined {
  const add = (holder: Value, [name, ...rest]: Path): Patch | undefined => {
    if (!isWrittenIn(pool, holder.origin)) return undefined;
    if (isNull(holder))
      return write(holder, { op: "set", to: nested(name === undefined ? [] : [name, ...rest], data) });
    if (name === undefined) return extend(holder, data);
    const field = fieldOf(holder, name);
    return field ? add(field.value, rest) : write(holder, { op: "add-field", name, value: nested(rest, data) });
  };
  return unlessShared(add(pool, path));
}

function extend(value: Value, data: Data): Patch | undefined {
  if (typeof data === "boolean") return write(value, { op: "set", to: data });
  if (value.kind === "list" && (isDataList(data) || isDataMap(data)))
    return write(value, { op: "append", entries: Object.values(data) });
  const [first, second] = isDataMap(data) ? Object.entries(data) : [];
  if (value.kind !== "map" || !first || second || fieldOf(value, first[0])) return undefined;
  return write(value, { op: "add-field", name: first[0], value: first[1] });
}
