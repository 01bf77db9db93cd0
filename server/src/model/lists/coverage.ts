// Which taints a written toleration is for, and whether another one in its list covers them.
import { fold, nearest } from "../../base/spelling";
import { isString, type Value } from "../../base/value";
import type { Entry } from "./entry";

/** The taints that a toleration matches. An empty key or effect matches all, and so does a value of undefined. */
export interface Tolerated {
  readonly key: string;
  readonly effect: string;
  readonly value: string | undefined;
}

/** Undefined if a part is unknown, or the operator is neither Equal nor Exists. */
export function toleratedBy({ key, operator, value, effect }: Entry): Tolerated | undefined {
  if (key.text === undefined || effect.text === undefined) return undefined;
  if (operator.text === "Exists") return { key: key.text, effect: effect.text, value: undefined };
  const isEqual = operator.text === "Equal" || operator.text === "";
  return isEqual && value.text !== undefined ? { key: key.text, effect: effect.text, value: value.text } : undefined;
}

/** Finds the tolerations that match all that another does, with a few lookups however long the list is. */
export class Coverage {
  private readonly firstWith = new Map<string, number>();

  constructor(entries: readonly Entry[], leftOut?: ReadonlySet<Entry>) {
    for (const [index, entry] of entries.entries()) {
      const reach = toleratedBy(entry);
      if (reach && !leftOut?.has(entry) && !this.firstWith.has(idOf(reach))) this.firstWith.set(idOf(reach), index);
    }
  }

  /** In ascending order, the index of the first entry of each width that covers this one, its equal included. */
  covering({ key, effect, value }: Tolerated): number[] {
    const wider = [effect, ""].flatMap((each) => [
      { key, effect: each, value },
      { key, effect: each, value: undefined },
      { key: "", effect: each, value: undefined },
    ]);
    return [...new Set(wider.flatMap((reach) => this.firstWith.get(idOf(reach)) ?? []))].sort((a, b) => a - b);
  }
}

function idOf({ key, effect, value }: Tolerated): string {
  return JSON.stringify([key, effect, value]);
}

/** Whether a toleration may be one for this key, once its faults are repaired and its unknown parts are known. */
export function mayBeForKey(entry: Entry, key: string): boolean {
  const keys = keysIn(entry);
  const isNear = (text: string): boolean =>
    !/\w/.test(text) || fold(text).includes(fold(key)) || nearest(text, [key]) !== undefined;
  return keys.length === 0 || keys.some((each) => each.kind !== "scalar" || each.type === "null" || isNear(each.text));
}

/** All that is written for the key: twice, under a misspelt name, or in place of the whole entry. */
function keysIn({ written, key, extras }: Entry): Value[] {
  if (written.kind !== "map") return isString(written) ? [written] : [];
  const lost = (written.repeats ?? []).filter(({ kept }) => kept.name === key.field?.name).map(({ lost }) => lost);
  const misspelt = extras.filter(({ meant }) => meant === "key").map(({ field }) => field);
  return [...(key.field ? [key.field] : []), ...lost, ...misspelt].map(({ value }) => value);
}
