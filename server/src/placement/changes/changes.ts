// What a change does to one cluster: who loses or gains a pool, and why.
import { groupsOf } from "../../base/collections";
import type { Pool } from "../../model/pools/pool";
import { provenanceOf } from "../../model/provenance";
import { addOnOf } from "../../model/workloads/add-on";
import type { Workload } from "../../model/workloads/workload";
import type { Cluster, Fit } from "../cluster";
import { abandonedAmong } from "./abandoned";
import { pairClusters, pairPools, pairWorkloads, type Deployment } from "./counterparts";

export type PoolCause = "taints" | "labels" | "pool-added" | "pool-removed";

/** `admission` is a RuntimeClass, a namespace's defaults or a policy. */
export type Cause = PoolCause | "workload" | "admission";

/** A pool as it is, or as it was if it is gone. `old` is its counterpart, if it is on both sides. */
export interface ChangedPool {
  readonly pool: Pool;
  readonly old?: Pool;
  readonly isRemoved?: boolean;
  /** It may only seem to be removed, as when its file has a syntax error. */
  readonly mayRemain?: boolean;
}

/** What one cause does to one workload. */
export interface Effect {
  readonly workload: Workload;
  readonly old: Workload;
  readonly loses: readonly ChangedPool[];
  readonly gains: readonly ChangedPool[];
  /** One of the two verdicts is unknown. */
  readonly mayLose: readonly ChangedPool[];
  /** It loses a pool, and surely has none left. */
  readonly isStranded: boolean;
}

export interface Change {
  readonly cause: Cause;
  /** For a `PoolCause`. The workloads of any other cause all lose and gain the same pools. */
  readonly pool?: ChangedPool;
  readonly effects: readonly Effect[];
}

export interface ClusterChanges {
  readonly before: Deployment;
  readonly after: Deployment;
  readonly pools: readonly ChangedPool[];
  readonly changes: readonly Change[];
}

interface Move {
  readonly pool: ChangedPool;
  readonly way: "loses" | "gains" | "mayLose";
  readonly cause: Cause;
}

/** For each cluster that is on both sides. Only a workload that is in it on both sides can lose or gain. */
export function changesBetween(before: readonly Deployment[], after: readonly Deployment[]): ClusterChanges[] {
  const keyOf = ({ resourceKind, name, at, provenance }: Pool): string =>
    JSON.stringify([resourceKind, name, at.file, provenance]);
  const sides = [before, after].map((side) => new Set(poolsOf(side).map(keyOf)));
  const stays = (pool: Pool): boolean => sides.every((keys) => keys.has(keyOf(pool)));
  const { pairs, removed } = pairClusters(before, after);
  const abandoned = abandonedAmong(poolsOf(before), poolsOf(after), poolsOf(removed));
  return pairs.map(([old, now]) => changesIn(old, now, stays, abandoned));
}

function poolsOf(deployments: readonly Deployment[]): Pool[] {
  return deployments.flatMap(({ cluster }) => cluster.pools);
}

/** A pool that `stays` is deployed as it was. If it is in another cluster now, only our reading of the files has changed. */
function changesIn(
  before: Deployment,
  after: Deployment,
  stays: (pool: Pool) => boolean,
  abandoned: ReadonlySet<Pool>,
): ClusterChanges {
  const { pairs, removed, added } = pairPools(
    before.cluster.pools,
    after.cluster.pools.filter((pool) => !abandoned.has(pool)),
  );
  // A pool that seems to come or go may be one that the other side could not read.
  const [wasObscured, isObscured] = [removed, added].map((rest) => rest.some(({ name }) => name === undefined));
  const kept = pairs.map(([old, pool]) => ({ old, pool }));
  const gone = removed
    .filter(({ unread }) => !unread)
    .map((pool) => ({ pool, isRemoved: true, mayRemain: isObscured || stays(pool) }));
  const fresh = wasObscured ? [] : added.filter((pool) => !stays(pool)).map((pool) => ({ pool }));
  const pools: ChangedPool[] = [...kept, ...gone, ...fresh];

  const movesOf = (old: Workload, workload: Workload): Move[] => [
    ...kept.flatMap((pool) => moveOn(pool, old, workload, before.cluster, after.cluster) ?? []),
    ...gone.flatMap((pool): Move | [] => {
      const { verdict } = before.cluster.fit(old, pool.pool);
      const way = verdict === "fits" && !pool.mayRemain ? "loses" : "mayLose";
      return isOpen(verdict) ? { pool, way, cause: "pool-removed" } : [];
    }),
    ...fresh.flatMap((pool): Move | [] =>
      after.cluster.fit(workload, pool.pool).verdict === "fits" ? { pool, way: "gains", cause: "pool-added" } : [],
    ),
  ];
  const workloads = pairWorkloads(before, after);
  // A managed add-on is listed only once every pool is tainted, but it has been there all along.
  const addOns = after.cluster.isComplete ? workloads.added.filter(addOnOf) : [];
  const single = [...workloads.pairs, ...addOns.map((each) => [each, each] as const)].flatMap(([old, workload]) => {
    const moves = (old.unread ?? workload.unread) ? [] : movesOf(old, workload);
    const isStranded = moves.some(({ way }) => way === "loses") && hasNoPool(workload, after, abandoned);
    const keyOf = ({ cause, pool }: Move): string => (isOfPool(cause) ? `${cause} ${pools.indexOf(pool)}` : cause);
    return groupsOf(moves, keyOf).map((same) => {
      const going = (way: Move["way"]): ChangedPool[] => same.flatMap((move) => (move.way === way ? move.pool : []));
      const [loses, gains, mayLose] = [going("loses"), going("gains"), going("mayLose")];
      const effect = { workload, old, loses, gains, mayLose, isStranded: isStranded && loses.length > 0 };
      const { cause, pool } = same[0];
      const outcome = [effect.isStranded, ...same.map((move) => `${move.way} ${pools.indexOf(move.pool)}`)];
      return isOfPool(cause)
        ? { key: keyOf(same[0]), cause, pool, effect }
        : { key: [cause, ...outcome].join(), cause, effect };
    });
  });
  const changes = groupsOf(single, ({ key }) => key).map((same) => ({
    cause: same[0].cause,
    pool: same[0].pool,
    effects: same.map(({ effect }) => effect),
  }));
  return { before, after, pools, changes };
}

/** The cause is found by making one part of the change at a time: to the pool, to the workload, to the rest. */
function moveOn(
  pool: Required<Pick<ChangedPool, "old" | "pool">>,
  old: Workload,
  workload: Workload,
  before: Cluster,
  after: Cluster,
): Move | undefined {
  const [was, is] = [before.fit(old, pool.old).verdict, after.fit(workload, pool.pool).verdict];
  if (was === is || !(isOpen(was) || is === "fits") || (was === "unknown" && is === "fits")) return undefined;
  const way = is === "fits" ? "gains" : was === "fits" && is !== "unknown" ? "loses" : "mayLose";
  const isReached = (verdict: Fit["verdict"]): boolean => verdict === is || !(isOpen(verdict) || isOpen(is));
  const withPool = before.fit(old, pool.pool).verdict;
  if (!isReached(withPool))
    return { pool, way, cause: isReached(before.fit(workload, pool.pool).verdict) ? "workload" : "admission" };
  const withLabels = before.fit(old, { ...pool.pool, taints: pool.old.taints, taintGaps: pool.old.taintGaps }).verdict;
  return { pool, way, cause: isReached(withLabels) ? "labels" : "taints" };
}

/** If the files do not say which cluster it goes to, it must have none in any of them. */
function hasNoPool(workload: Workload, { fleet, cluster }: Deployment, abandoned: ReadonlySet<Pool>): boolean {
  const judge = fleet.judgeOf(provenanceOf(workload), cluster);
  if (!judge || workload.unknownReceiver || judge.admit(workload).mayBeRedirected) return false;
  // The state of a node, such as a cordon, passes.
  const isClosed = ({ verdict, blockers }: Fit): boolean =>
    verdict === "not-selected" || (verdict === "blocked" && blockers.some(({ isState }) => !isState));
  return judge.pools.every((pool) => abandoned.has(pool) || isClosed(judge.fit(workload, pool)));
}

function isOpen(verdict: Fit["verdict"]): boolean {
  return verdict === "fits" || verdict === "unknown";
}

export function isOfPool(cause: Cause): cause is PoolCause {
  return cause !== "workload" && cause !== "admission";
}
