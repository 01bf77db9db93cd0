// The labels and taints that a platform gives a pool's nodes by itself.
import type { MapValue, Origin, Value } from "../../base/value";
import { EFFECTS } from "../../catalog/dialects";
import { ROOT, type Addition, type Condition, type Path } from "../../catalog/resource";
import { all, gapOfValue, gapsOf, isGap, type Answer, type Gap } from "../gap";
import { parseTaintString } from "../lists/names";
import { settingAt } from "../reading";
import { label, textOrGap, type Requirement } from "../requirement";
import type { Taint } from "./pool";

/** A pool's own map, and the object that it is in. */
export interface PoolSettings {
  readonly map: MapValue;
  readonly object: MapValue;
}

export interface Added {
  readonly labels: readonly Requirement[];
  readonly taints: readonly Taint[];
  readonly taintGaps: readonly Gap[];
}

export function settingOf({ map, object }: PoolSettings, path: Path): Value | undefined {
  return path[0] === ROOT ? settingAt(object, path.slice(1)) : settingAt(map, path);
}

export function meets(pool: PoolSettings, conditions: readonly Condition[] = []): Answer {
  return all(
    conditions.map(({ path, is }): Answer => {
      const text = textOf(settingOf(pool, path));
      return isGap(text) ? [text] : is.test(text);
    }),
  );
}

/** `origin` is the pool's, for what no setting causes. */
export function addedTo(pool: PoolSettings, additions: readonly Addition[], addedBy: string, origin: Origin): Added {
  const added = additions.flatMap(({ when = [], labels = {}, taints = [], dependsOnMore, isRare }): Added[] => {
    const isMet = meets(pool, when);
    if (isMet === false) return [];
    const cause = when.flatMap(({ path }) => settingOf(pool, path) ?? [])[0]?.origin ?? origin;
    const platformChoice: Gap = { reason: "platform-choice", at: cause.span };
    const gaps = [...gapsOf(isMet), ...(dependsOnMore ? [platformChoice] : [])];
    const [gap] = gaps;
    if (gap && isRare) return [];
    const labelled = Object.entries(labels).map(([key, given]) => {
      if (typeof given === "string") return label(key, gap ?? given, cause);
      const setting = settingOf(pool, given);
      return label(key, gap ?? (setting ? textOrGap(setting) : platformChoice), cause);
    });
    const tainted = (gap ? [] : taints).map((text): Taint => {
      const { key, value = "", effect } = parseTaintString(text, EFFECTS) ?? {};
      return { key, value, effect, at: cause.span, addedBy };
    });
    return [{ labels: labelled, taints: tainted, taintGaps: taints.length > 0 ? gaps : [] }];
  });
  return {
    labels: added.flatMap(({ labels }) => labels),
    taints: added.flatMap(({ taints }) => taints),
    taintGaps: added.flatMap(({ taintGaps }) => taintGaps),
  };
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
