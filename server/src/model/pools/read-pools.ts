import { startsWith } from "../../base/collections";
import type { MapValue, Origin } from "../../base/value";
import { SET, showPath, type ListPlace, type PoolShape, type Resource } from "../../catalog/resource";
import { isGap, joined, type Gap } from "../gap";
import { locateByName } from "../lists/by-name";
import { locate, mapsAt } from "../lists/locate";
import { gapsAlong, gapsOfSites } from "../reading";
import { expressionsIn, label, textOrGap } from "../requirement";
import { isListSite } from "../site";
import { addedTo, meets, settingOf, type PoolSettings } from "./additions";
import { kubeletLabelsIn, nodeLabelsIn } from "./node-labels";
import { taintsOf, unreadPool, type Pool } from "./pool";

export type Tainted = Pick<Pool, "taints" | "taintGaps" | "lists">;

/** The pools of an object whose row in the catalog has a `pool` shape, or several. */
export function poolsIn(object: MapValue, resource: Resource, resourceKind: string): Pool[] {
  return [resource.pool ?? []].flat().flatMap((shape) => {
    const { each = [] } = shape;
    const pools = mapsAt(object, each)
      .filter((map) => meets({ map, object }, shape.when) !== false)
      .map((map) => readPool({ map, object }, shape, writtenTaints(map, shape, resource, resourceKind), resourceKind));
    const [gap] = gapsAlong(object, each);
    return gap ? [...pools, { ...unreadPool(resourceKind, gap), at: object.origin.span }] : pools;
  });
}

export function readPool(pool: PoolSettings, shape: PoolShape, written: Tainted, resourceKind: string): Pool {
  const { platform } = shape;
  const { name, origin } = nameOf(pool, shape);
  const setupGaps = setupGapsOf(pool, shape, origin);
  const own = joined([
    ...shape.labels.map((path) => nodeLabelsIn(settingOf(pool, path))),
    kubeletLabelsIn(pool.map),
    expressionsIn(shape.requirements && settingOf(pool, shape.requirements)),
  ]);
  const added = addedTo(pool, shape.additions ?? [], platform?.name ?? resourceKind, origin);
  const labels = [...(platform?.nameLabels ?? []).map((key) => label(key, name, origin)), ...added.labels].filter(
    ({ key }) => !own.known.some((each) => each.key === key),
  );
  const taints = added.taints.filter(
    ({ key, effect }) => !written.taints.some((each) => each.key === key && each.effect === effect),
  );
  return {
    kind: "pool",
    resourceKind,
    name: isGap(name) ? undefined : name,
    at: origin.span,
    platform,
    labels: joined([own, { known: labels, gaps: setupGaps }]),
    taints: [...written.taints, ...taints],
    taintGaps: [...setupGaps, ...written.taintGaps, ...added.taintGaps],
    lists: written.lists,
  };
}

/** For the settings, such as a launch template, through which nodes may get labels and taints that we do not read. */
function setupGapsOf(pool: PoolSettings, { open = [] }: PoolShape, origin: Origin): Gap[] {
  if (open === true) return [{ reason: "node-setup", at: origin.span }];
  return open
    .filter((path) => meets(pool, [{ path, is: SET }]) !== false)
    .map((path) => ({ reason: "node-setup", at: (settingOf(pool, path)?.origin ?? origin).span }));
}

function nameOf(pool: PoolSettings, { name, defaultName }: PoolShape): { name: string | Gap; origin: Origin } {
  const written = (name && settingOf(pool, name)) ?? (typeof defaultName === "object" && settingOf(pool, defaultName));
  if (written) return { name: textOrGap(written), origin: written.origin };
  const [first = pool.map] = pool.map.fields;
  return {
    name: typeof defaultName === "string" ? defaultName : { reason: "platform-choice", at: first.origin.span },
    origin: first.origin,
  };
}

function writtenTaints(map: MapValue, shape: PoolShape, resource: Resource, resourceKind: string): Tainted {
  const inside = listsInside(shape, resource);
  const chosen = shape.taints?.map(showPath);
  const lists = inside.filter(({ path }) => chosen?.includes(showPath(path)) ?? true);
  const misplaced = locate(map, { lists: inside, complete: resource.complete }, resourceKind).filter(
    (site) => !isListSite(site),
  );
  // The autoscaler's tags only repeat what the nodes get in another way.
  const flags = locateByName(map, resourceKind).filter(({ dialect }) => dialect.ignoredBy === undefined);
  const sites = [...locate(map, { lists, complete: false }, resourceKind).filter(isListSite), ...flags];
  const startup = lists.filter(({ isStartup }) => isStartup).map(({ path }) => path.at(-1));
  return {
    taints: sites.flatMap((site) => taintsOf(site, startup.includes(site.holder.name))),
    taintGaps: [...gapsOfSites([...misplaced, ...sites]), ...lists.flatMap(({ path }) => gapsAlong(map, path))],
    lists: sites.map(({ holder }) => holder),
  };
}

/** With paths that start at the pool. */
function listsInside({ each = [] }: PoolShape, { lists }: Resource): ListPlace[] {
  return lists
    .filter(({ path, dialect }) => dialect.holds === "taints" && startsWith(path, each))
    .map((list) => ({ ...list, path: list.path.slice(each.length) }));
}
