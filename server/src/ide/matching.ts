// Which taints and tolerations of a scope meet.
import { spanKey } from "../base/span";
import type { Answer } from "../model/gap";
import type { Pool, Taint } from "../model/pools/pool";
import { matches, tolerates, type Toleration, type Tolerations } from "../model/workloads/toleration";
import type { Workload } from "../model/workloads/workload";
import type { Cluster } from "../placement/cluster";

export interface PoolTaint {
  readonly pool: Pool;
  readonly taint: Taint;
}

export interface Tolerator {
  readonly workload: Workload;
  readonly answer: Answer;
  /** The first toleration that is sure to match. */
  readonly by: Toleration | undefined;
}

export function poolTaintsOf({ pools }: Cluster): PoolTaint[] {
  return pools.flatMap((pool) => pool.taints.map((taint) => ({ pool, taint })));
}

/** The pool that has this very taint, and the taint as that pool has it. */
export function homeOf(taint: Taint, cluster: Cluster): PoolTaint | undefined {
  return poolTaintsOf(cluster).find(
    (each) => spanKey(each.taint.at) === spanKey(taint.at) && each.taint.key === taint.key,
  );
}

export function effectiveTolerations(workload: Workload, pool: Pool | undefined, cluster: Cluster): Tolerations {
  return pool ? cluster.tolerationsOn(workload, pool) : cluster.admit(workload).tolerations;
}

export function toleratorsOf(taint: Taint, cluster: Cluster, workloads: readonly Workload[]): Tolerator[] {
  const pool = homeOf(taint, cluster)?.pool;
  return workloads.map((workload) => {
    const tolerations = effectiveTolerations(workload, pool, cluster);
    const by = tolerations.known.find((held) => matches(held, taint) === true);
    return { workload, answer: tolerates(tolerations, taint), by };
  });
}
