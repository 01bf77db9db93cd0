/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export type NonEmpty<Item> = [Item, ...Item[]];

/** The groups of `groupBy`, without their keys. */
export function groupsOf<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): NonEmpty<Item>[] {
  return [...groupBy(items, keyOf).values()] as NonEmpty<Item>[];
}

/** What a map has for a key. If it has nothing, it first gets what `make` gives. */
export function getOrSet<Key, Item>(map: Map<Key, Item>, key: Key, make: () => NoInfer<Item>): Item {
  let item = map.get(key);
  if (item === undefined) map.set(key, (item = make()));
  return item;
}

/** The first item with each key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** The items, or undefined if any of them is. */
export function allDefined<Item>(items: readonly (Item | undefined)[]): readonly Item[] | undefined {
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** Like `String.startsWith`, for arrays. */
export function startsWith<Step>(path: readonly Step[], prefix: readonly Step[]): boolean {
  return prefix.every((step, index) => path[index] === step);
}

interface Nested {
  readonly outer?: Nested | undefined;
}

/** Whether `inner` is `outer` or nested in it, as one `if` of a template is in another. Undefined is the top level. */
export function isWithin(inner: Nested | undefined, outer: Nested | undefined): boolean {
  let branch = inner;
  while (branch && branch !== outer) branch = branch.outer;
  return branch === outer;
}

/** A node of a graph, and all that it leads to. The graph may have cycles. */
export function reachable<Node>(from: Node, next: (node: Node) => readonly Node[]): Set<Node> {
  const reached = new Set([from]);
  for (const node of reached) for (const neighbour of next(node)) reached.add(neighbour);
  return reached;
}
