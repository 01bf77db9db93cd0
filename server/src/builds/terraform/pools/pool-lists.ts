// Each pool with its lists, which the rules, the drift and placement all ask for.
import { uniqueBy } from "../../../base/collections";
import type { ByName } from "../../../catalog/terraform/pool";
import { settingOf } from "../../../model/pools/additions";
import { isUnknownAlong, isWhole } from "../../../model/reading";
import { scalarText } from "../../../model/requirement";
import type { Site } from "../../../model/site";
import type { Plan } from "../plan";
import { driftSites } from "./drift";
import { namedLists, readPoolLists, type PoolLists } from "./lists";
import { poolMakers, poolsOf, type Maker, type WrittenPool } from "./written";

export function* poolSites(plan: Plan): Iterable<Site> {
  for (const maker of plan.once(poolMakers)) {
    const maps = uniqueBy(
      maker.shapes.flatMap(({ byName }) => byName ?? []),
      ({ taints }) => taints,
    );
    yield* maps.flatMap((byName) => namedLists(maker, byName));
    for (const pool of poolsOf(maker)) {
      const lists = listsOfPool(pool, plan);
      if (!pool.shape.byName) yield* [...lists.lists.map(({ site }) => site), ...lists.others];
      yield* driftSites(pool, lists, plan);
    }
  }
}

export function listsOfPool(pool: WrittenPool, plan: Plan): PoolLists {
  const { maker, shape } = pool;
  return shape.byName ? listsUnder(writtenName(pool), maker, shape.byName) : readPoolLists(pool, plan);
}

/** Undefined if it is unknown. */
export function writtenName(pool: WrittenPool): string | undefined {
  const { name, defaultName } = pool.shape;
  return name ? scalarText(settingOf(pool, name)) : typeof defaultName === "string" ? defaultName : undefined;
}

function listsUnder(name: string | undefined, maker: Maker, byName: ByName): PoolLists {
  const names = [byName.shared, name];
  const sites = namedLists(maker, byName).filter(({ holder }) => names.includes(holder.name));
  const isSeen = names.every((each) => each !== undefined && !isUnknownAlong(maker.object, [byName.taints, each]));
  return { lists: sites.map((site) => ({ site })), others: [], isComplete: isSeen && sites.every(isWhole) };
}
