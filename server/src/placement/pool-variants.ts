// What tells apart the pools of one name, as a `for_each` or several builds make them.
import { groupsOf } from "../base/collections";
import type { Pool } from "../model/pools/pool";

/** The name of a build, or a label's key and value. Each text is to be masked by itself. */
export type Mark = readonly string[];

/** More would be a list of labels, and no name. */
const MOST_MARKS = 2;

/** For each pool that shares its name: its build or labels, where those differ from the others'. */
export function poolVariants(pools: readonly Pool[], buildOf: (pool: Pool) => string | undefined): Map<Pool, Mark[]> {
  const variants = new Map<Pool, Mark[]>();
  for (const same of groupsOf(
    pools.filter(({ unread }) => !unread),
    ({ name }) => name,
  )) {
    if (same.length === 1) continue;
    const marks = new Map(same.map((pool) => [pool, marksOf(pool, buildOf(pool))]));
    const keys = new Set([...marks.values()].flatMap((own) => [...own.keys()]));
    const kindsBy = (chosen: readonly string[]): number =>
      groupsOf(marks.values(), (own) => JSON.stringify(chosen.map((key) => own.get(key)))).length;
    // Each in turn is the one that tells most of them apart.
    const chosen: string[] = [];
    while (chosen.length < MOST_MARKS) {
      const [best] = [...keys]
        .map((key) => ({ key, kinds: kindsBy([...chosen, key]) }))
        .sort((a, b) => b.kinds - a.kinds);
      if (!best || best.kinds === kindsBy(chosen)) break;
      chosen.push(best.key);
    }
    for (const [pool, own] of marks)
      variants.set(
        pool,
        chosen.map((key) => own.get(key)).filter((mark) => mark !== undefined),
      );
  }
  return variants;
}

/** By the label's key. No label has the build's. */
function marksOf({ labels }: Pool, build: string | undefined): Map<string, Mark> {
  const marks = new Map<string, Mark>(build === undefined ? [] : [["", [build]]]);
  for (const { key, operator, values } of labels.known)
    if (operator === "In" && values.length === 1) marks.set(key, [key, ...values]);
  return marks;
}
