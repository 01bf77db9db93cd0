import { startsWith } from "../../base/collections";
import type { MapValue, Origin } from "../../base/value";
import { SET, showPath, type ListPlace, type PoolShape, type Resource } from "../../catalog/resource";
import { locateByName } from "../lists/by-name";
import { locate, mapsAt } from "../lists/locate";
import { isUnknownAlong, isWhole } from "../reading";
import { expressionsIn, joined, label, scalarText } from "../requirement";
import { isListSite } from "../site";
import { addedTo, meets, settingOf, type PoolSettings } from "./additions";
import { kubeletLabelsIn, nodeLabelsIn } from "./node-labels";
import { taintsOf, unreadPool, type Pool } from "./pool";

export type Tainted = Pick<Pool, "taints" | "hasOtherTaints" | "lists">;

/** The pools of an object whose row in the catalog has a `pool` shape, or several. */
export function poolsIn(object: MapValue, resource: Resource, resourceKind: string): Pool[] {
  return [resource.pool ?? []].flat().flatMap((shape) => {
    const { each = [] } = shape;
    const pools = mapsAt(object, each)
      .filter((map) => meets({ map, object }, shape.when) !== false)
      .map((map) => readPool({ map, object }, shape, writtenTaints(map, shape, resource, resourceKind), resourceKind));
    return isUnknownAlong(object, each) ? [...pools, unreadPool(resourceKind, object.origin.span)] : pools;
  });
}

export function readPool(pool: PoolSettings, shape: PoolShape, written: Tainted, resourceKind: string): Pool {
  const { platform, open = [] } = shape;
  const { name, origin } = nameOf(pool, shape);
  const isOpen = open === true || open.some((path) => meets(pool, [{ path, is: SET }]) !== false);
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
    name,
    at: origin.span,
    platform,
    labels: joined([own, { known: labels, isOpen }]),
    taints: [...written.taints, ...taints],
    hasOtherTaints: isOpen || written.hasOtherTaints || added.hasOtherTaints,
    lists: written.lists,
  };
}

function nameOf(pool: PoolSettings, { name, defaultName }: PoolShape): { name: string | undefined; origin: Origin } {
  const written = (name && settingOf(pool, name)) ?? (typeof defaultName === "object" && settingOf(pool, defaultName));
  if (written) return { name: scalarText(written), origin: written.origin };
  const [first = pool.map] = pool.map.fields;
  return { name: typeof defaultName === "string" ? defaultName : undefined, origin: first.origin };
}

function writtenTaints(map: MapValue, shape: PoolShape, resource: Resource, resourceKind: string): Tainted {
  const inside = listsInside(shape, resource);
  const chosen = shape.taints?.map(showPath);
  const lists = inside.filter(({ path }) => chosen?.includes(showPath(path)) ?? true);
  // A list that has lost its way will bring its taints once it is moved.
  const hasStray = !locate(map, { lists: inside, complete: resource.complete }, resourceKind).every(isListSite);
  // The autoscaler's tags only repeat what the nodes get in another way.
  const flags = locateByName(map, resourceKind).filter(({ dialect }) => dialect.ignoredBy === undefined);
  const sites = [...locate(map, { lists, complete: false }, resourceKind).filter(isListSite), ...flags];
  const startup = lists.filter(({ isStartup }) => isStartup).map(({ path }) => path.at(-1));
  return {
    taints: sites.flatMap((site) => taintsOf(site, startup.includes(site.holder.name))),
    hasOtherTaints: hasStray || !sites.every(isWhole) || lists.some(({ path }) => isUnknownAlong(map, path)),
    lists: sites.map(({ holder }) => holder),
  };
}

/** With paths that start at the pool. */
function listsInside({ each = [] }: PoolShape, { lists }: Resource): ListPlace[] {
  return lists
    .filter(({ path, dialect }) => dialect.holds === "taints" && startsWith(path, each))
    .map((list) => ({ ...list, path: list.path.slice(each.length) }));
}
