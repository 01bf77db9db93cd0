// Each pool with its lists, which the rules, the drift and placement all ask for.
import { uniqueBy } from "../../../base/collections";
import type { ByName } from "../../../catalog/terraform/pool";
import { gapOfValue, type Gap } from "../../../model/gap";
import { settingOf } from "../../../model/pools/additions";
import { gapsAlong, gapsOfSites } from "../../../model/reading";
import { scalarText } from "../../../model/requirement";
import type { Site } from "../../../model/site";
import type { Plan } from "../plan";
import { driftSites } from "./drift";
import { namedLists, readPoolLists, type PoolLists } from "./lists";
import { poolMakers, poolsOf, type WrittenPool } from "./written";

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
  const { shape } = pool;
  return shape.byName ? listsUnder(pool, shape.byName) : readPoolLists(pool, plan);
}

/** Undefined if it is unknown. */
export function writtenName(pool: WrittenPool): string | undefined {
  const { name, defaultName } = pool.shape;
  return name ? scalarText(settingOf(pool, name)) : typeof defaultName === "string" ? defaultName : undefined;
}

/** For a pool with no `writtenName`. */
export function gapOfName(pool: WrittenPool): Gap {
  const { name } = pool.shape;
  const written = name && settingOf(pool, name);
  return written ? gapOfValue(written) : { reason: "computed", at: pool.map.origin.span };
}

function listsUnder(pool: WrittenPool, byName: ByName): PoolLists {
  const { maker } = pool;
  const names = [byName.shared, writtenName(pool)];
  const sites = namedLists(maker, byName).filter(({ holder }) => names.includes(holder.name));
  const gaps = names.flatMap((name) =>
    name === undefined ? gapOfName(pool) : gapsAlong(maker.object, [byName.taints, name]),
  );
  return { lists: sites.map((site) => ({ site })), others: [], gaps: [...gaps, ...gapsOfSites(sites)] };
}
