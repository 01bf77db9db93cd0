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
