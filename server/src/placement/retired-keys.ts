// Whether a cluster's nodes still get a taint key that Kubernetes has retired.
import { RETIRED_KEYS, type RetiredKey } from "../catalog/taint-keys";
import type { Pool } from "../model/pools/pool";
import type { Workload } from "../model/workloads/workload";
import type { Cluster } from "./cluster";

/** Those that a workload tolerates in place of their successors, and to no avail. */
export function retiredKeysOf({ tolerations }: Workload, cluster: Cluster): RetiredKey[] {
  const names = (key: string): boolean => tolerations.known.some((each) => each.key === key);
  return RETIRED_KEYS.filter((each) => names(each.key) && !names(each.successor) && !isStillSet(each, cluster));
}

/** Whether some nodes have the old key without the new one. */
export function isStillSet({ key, successor }: RetiredKey, { pools, keptKeys }: Cluster): boolean {
  const has = ({ taints }: Pool, wanted: string): boolean => taints.some((taint) => taint.key === wanted);
  if (pools.some((pool) => has(pool, key) && !has(pool, successor))) return true;
  return keptKeys.includes(key) && !pools.some((pool) => has(pool, successor));
}
