// The settings of one pool, and the catalog's conditions on them.
import type { MapValue, Value } from "../../base/value";
import { ROOT, type Condition, type Path } from "../../catalog/row";
import { all, gapOfValue, isGap, settingAt, type Answer, type Gap } from "../gap";

/** A pool's own map, and the object that it is in. */
export interface PoolSettings {
  readonly map: MapValue;
  readonly object: MapValue;
}

export function settingOf({ map, object }: PoolSettings, path: Path): Value | undefined {
  return path[0] === ROOT ? settingAt(object, path.slice(1)) : settingAt(map, path);
}

/** Whether the pool's settings meet all of the catalog's conditions. */
export function meets(pool: PoolSettings, conditions: readonly Condition[] = []): Answer {
  return all(
    conditions.map(({ path, is }): Answer => {
      const text = textOf(settingOf(pool, path));
      return isGap(text) ? [text] : is.test(text);
    }),
  );
}

/** What a `Condition` is tried on. */
function textOf(value: Value | undefined): string | Gap {
  if (!value) return "";
  if (value.kind === "scalar") return value.text;
  if (value.kind === "unknown" || value.partial) return gapOfValue(value);
  if (value.kind === "map") return value.fields.length > 0 ? "{…}" : "{}";
  const items = value.items.map(textOf);
  return items.find(isGap) ?? `[${items.filter((item) => typeof item === "string").join()}]`;
}
