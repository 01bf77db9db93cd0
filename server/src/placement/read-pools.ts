import type { PoolShape } from "../catalog/platforms";
import type { ListPlace, Path, Resource } from "../catalog/resource";
import { locate, mapsAt } from "../scheduling/locate";
import { isListSite } from "../scheduling/site";
import { isPartial, type MapValue, valueAt } from "../values/value";
import { type Pool, taintsOf, unreadPool } from "./pool";
import { isUnknownAlong, isWhole, settingAt } from "./reading";
import { expressionsIn, joined, label, labelsIn, scalarText } from "./requirement";

/** The pools of an object whose row in the catalog has a `pool` shape. */
export function poolsIn(object: MapValue, { pool: shape, lists, complete }: Resource, owner: string): Pool[] {
  if (!shape) return [];
  const { each = [] } = shape;
  const inside = lists
    .filter(({ path, dialect }) => dialect.holds === "taints" && startsWith(path, each))
    .map((list) => ({ ...list, path: list.path.slice(each.length) }));
  const pools = mapsAt(object, each).map((map) => readPool(map, shape, inside, complete, owner));
  return isUnknownAlong(object, each) ? [...pools, unreadPool(owner, object.origin.span)] : pools;
}

function readPool(map: MapValue, shape: PoolShape, lists: ListPlace[], complete: boolean, owner: string): Pool {
  const { platform } = shape;
  const written = shape.name && valueAt(map, ...shape.name);
  const [name, origin] = [scalarText(written), (written ?? map).origin];
  const sites = locate(map, { lists, complete }, owner);
  const listed = sites.filter(isListSite);
  const startup = lists.filter(({ isStartup }) => isStartup).map(({ path }) => path.at(-1));
  const labels = joined([
    ...shape.labels.map((path) => labelsIn(settingAt(map, path))),
    expressionsIn(shape.requirements && settingAt(map, shape.requirements)),
    { known: platform?.nameLabels.map((key) => label(key, name, origin)) ?? [], isOpen: false },
  ]);
  return {
    kind: "pool",
    owner,
    name,
    at: origin.span,
    platform,
    labels,
    taints: listed.flatMap((site) => taintsOf(site, startup.includes(site.holder.name))),
    hasOtherTaints:
      listed.length < sites.length ||
      !listed.every(isWhole) ||
      lists.some(({ path }) => isUnknownAlong(map, path) || isPartial(valueAt(map, ...path))),
    lists: listed.map(({ holder }) => holder),
  };
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((step, index) => path[index] === step);
}
