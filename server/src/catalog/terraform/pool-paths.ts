// All that is read of a resource's pools, with paths that start at the resource.
import { EACH, type Path } from "../resource";
import type { PoolList, PoolResource, TerraformPool } from "./pool";

export function listsOf({ pools }: PoolResource): PoolList[] {
  return pools.flatMap(({ each = [], lists = [] }) =>
    lists.map((list) => ({ ...list, path: [...each, ...list.path] })),
  );
}

/** The names of its arguments and blocks that are read, at any depth. */
export function settingsOf({ pools }: PoolResource): Set<string> {
  return new Set(pools.flatMap(pathsOf).flat());
}

/** The names of those that are blocks on the way to a setting. */
export function poolBlocksOf({ pools }: PoolResource): Set<string> {
  return new Set(pools.flatMap(pathsOf).flatMap((path) => path.filter((_, index) => path[index + 1] === EACH)));
}

function pathsOf(pool: TerraformPool): Path[] {
  const { each = [], name = [], labels, lists = [], open = [], when = [], additions = [], drifts = [] } = pool;
  const conditions = [...when, ...additions.flatMap((each) => each.when ?? []), ...drifts.map((each) => each.when)];
  return [each, name, ...labels, ...(open === true ? [] : open), ...[...lists, ...conditions].map(({ path }) => path)];
}
