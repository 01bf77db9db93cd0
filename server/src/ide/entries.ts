// The lists that a file takes part in, the entries at a point of it, and the pools and workloads that those meet.
import { groupBy } from "../base/collections";
import { memoizeByIdentity } from "../base/memoize";
import { contains, spanKey, type Span } from "../base/span";
import { ROLES, type Entry } from "../model/lists/entry";
import type { ListSite } from "../model/lists/list-site";
import { nodesOf, taintsOf, type Pool, type Taint } from "../model/pools/pool";
import { isListSite } from "../model/site";
import type { Tolerations } from "../model/workloads/toleration";
import type { Workload } from "../model/workloads/workload";
import type { Cluster } from "../placement/cluster";
import type { Workspace } from "../project/workspace";

/** An entry, in one of the lists that it reaches. */
export interface ListEntry {
  readonly entry: Entry;
  readonly list: ListSite;
}

/** Without the lists of devices. The file must be prepared. */
export function listsAround(workspace: Workspace, file: string): ListSite[] {
  const lists = workspace.inspectAround(file).sites.filter(isListSite);
  return lists.filter(({ dialect }) => !dialect.isOfDevices);
}

export function workloadsAround({ placements }: Workspace, file: string): Workload[] {
  return placements.clusterObjectsAround(file).filter((object) => object.kind === "workload");
}

export function entriesIn(lists: readonly ListSite[]): ListEntry[] {
  return lists.flatMap((list) => list.entries.map((entry) => ({ entry, list })));
}

/**
 * The entries that are written closest around a point, and that text. One text makes several entries if a loop or a
 * second release reads it, and a part of an entry may be written far from the rest.
 */
export function entriesAt(workspace: Workspace, point: Span): { at: Span; found: ListEntry[] } | undefined {
  const hits = entriesIn(listsAround(workspace, point.file)).flatMap((listEntry) =>
    spansOfEntry(listEntry.entry)
      .filter((span) => contains(span, point))
      .map((span) => ({ listEntry, span, size: span.end - span.start })),
  );
  const [closest] = hits.sort((a, b) => a.size - b.size);
  const found = new Set(hits.filter(({ size }) => size === closest?.size).map(({ listEntry }) => listEntry));
  return closest && { at: closest.span, found: [...found] };
}

export function taintOf({ entry, list }: ListEntry): Taint | undefined {
  return list.kind === "taints" ? taintsOf({ ...list, entries: [entry] })[0] : undefined;
}

export function keySpanOf({ key, written }: Entry): Span {
  return (key.field?.value ?? written).origin.span;
}

export function spansOfEntry(entry: Entry): Span[] {
  const parts = ROLES.flatMap((role) => entry[role].field?.value ?? []);
  return [entry.written, ...parts].map(({ origin }) => origin.span);
}

export interface PoolTaint {
  readonly pool: Pool;
  readonly taint: Taint;
}

export function poolTaintsOf({ pools }: Cluster): PoolTaint[] {
  return pools.flatMap((pool) => pool.taints.map((taint) => ({ pool, taint })));
}

/** The same, but with those of each of a pool's like nodes. */
export function writtenTaintsOf({ pools }: Cluster): PoolTaint[] {
  return pools.flatMap((pool) => nodesOf(pool).flatMap(({ taints }) => taints.map((taint) => ({ pool, taint }))));
}

const taintsByPlace = memoizeByIdentity((cluster: Cluster) =>
  groupBy(writtenTaintsOf(cluster), ({ taint }) => spanKey(taint.at)),
);

/** The pool that has this very taint, and the taint as that pool has it. */
export function poolTaintOf(taint: Taint, cluster: Cluster): PoolTaint | undefined {
  const here = taintsByPlace(cluster).get(spanKey(taint.at)) ?? [];
  // One text may give each environment another value.
  return here.find((each) => each.taint.key === taint.key && each.taint.value === taint.value);
}

export function effectiveTolerations(workload: Workload, pool: Pool | undefined, cluster: Cluster): Tolerations {
  return pool ? cluster.tolerationsOn(workload, pool) : cluster.admit(workload).tolerations;
}
