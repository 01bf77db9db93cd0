import { groupBy } from "./collections";

export interface Pairing<Item> {
  readonly pairs: readonly (readonly [before: Item, after: Item])[];
  readonly removed: readonly Item[];
  readonly added: readonly Item[];
}

/** An item with no key sits that round out. */
export type PairKey<Item> = (item: Item) => readonly unknown[] | undefined;

/**
 * Finds which items of two lists are the same. Each key makes a round among those that are left, so the strictest goes
 * first. Where several have one key, they pair in order.
 */
export function pairUp<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keys: readonly PairKey<Item>[],
  mayPair: (before: Item, after: Item) => boolean = () => true,
): Pairing<Item> {
  const [removed, added] = [new Set(before), new Set(after)];
  const pairs: [Item, Item][] = [];
  for (const key of keys) {
    if (removed.size === 0 || added.size === 0) break;
    const textOf = (item: Item): string | undefined => JSON.stringify(key(item));
    const waiting = groupBy(removed, textOf);
    waiting.delete(undefined);
    for (const item of added) {
      const group = waiting.get(textOf(item)) ?? [];
      const index = group.findIndex((old) => mayPair(old, item));
      if (index < 0) continue;
      const old = group.splice(index, 1)[0] as Item;
      pairs.push([old, item]);
      removed.delete(old);
      added.delete(item);
    }
  }
  return { pairs, removed: [...removed], added: [...added] };
}
