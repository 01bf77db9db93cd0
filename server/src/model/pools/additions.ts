// The labels and taints that a platform gives a pool's nodes by itself.
import { isPartial, type MapValue, type Origin, type Value } from "../../base/value";
import { EFFECTS } from "../../catalog/dialects";
import { ROOT, type Addition, type Condition, type Path } from "../../catalog/resource";
import { all, type Answer } from "../answer";
import { parseTaintString } from "../lists/names";
import { settingAt } from "../reading";
import { label, scalarText, type Requirement } from "../requirement";
import type { Taint } from "./pool";

/** A pool's own map, and the object that it is in. */
export interface PoolSettings {
  readonly map: MapValue;
  readonly object: MapValue;
}

export interface Added {
  readonly labels: readonly Requirement[];
  readonly taints: readonly Taint[];
  readonly hasOtherTaints: boolean;
}

export function settingOf({ map, object }: PoolSettings, path: Path): Value | undefined {
  return path[0] === ROOT ? settingAt(object, path.slice(1)) : settingAt(map, path);
}

export function meets(pool: PoolSettings, conditions: readonly Condition[] = []): Answer {
  return all(
    conditions.map(({ path, is }) => {
      const text = textOf(settingOf(pool, path));
      return text === undefined ? undefined : is.test(text);
    }),
  );
}

/** `home` stands for the pool, where no setting is the cause. */
export function addedTo(pool: PoolSettings, additions: readonly Addition[], addedBy: string, home: Origin): Added {
  const added = additions.flatMap(({ when = [], labels = {}, taints = [], isDoubtful, isRare }): Added[] => {
    const applies = all([meets(pool, when), isDoubtful ? undefined : true]);
    if (applies === false || (isRare && !applies)) return [];
    const cause = when.flatMap(({ path }) => settingOf(pool, path) ?? [])[0]?.origin ?? home;
    const labelled = Object.entries(labels).map(([key, given]) => {
      const value = typeof given === "string" ? given : scalarText(settingOf(pool, given));
      return label(key, applies && value, cause);
    });
    const tainted = (applies ? taints : []).map((text): Taint => {
      const { key, value = "", effect } = parseTaintString(text, EFFECTS) ?? {};
      return { key, value, effect, at: cause.span, addedBy };
    });
    return [{ labels: labelled, taints: tainted, hasOtherTaints: tainted.length < taints.length }];
  });
  return {
    labels: added.flatMap(({ labels }) => labels),
    taints: added.flatMap(({ taints }) => taints),
    hasOtherTaints: added.some(({ hasOtherTaints }) => hasOtherTaints),
  };
}

function textOf(value: Value | undefined): string | undefined {
  if (!value) return "";
  if (value.kind === "scalar") return value.text;
  if (value.kind === "unknown" || isPartial(value)) return undefined;
  if (value.kind === "map") return value.fields.length > 0 ? "{…}" : "{}";
  const items = value.items.map(textOf);
  return items.includes(undefined) ? undefined : `[${items.join()}]`;
}
