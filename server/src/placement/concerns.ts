// What the rules about placement find in a workload, for those who show it beside the grid.
import type { Pool } from "../model/pools/pool";
import { provenanceOf } from "../model/provenance";
import type { Workload } from "../model/workloads/workload";
import type { Cluster } from "./cluster";
import type { Fleet } from "./clusters/fleet";
import { daemonGapOf } from "./daemon-gap";
import type { Concerns } from "./grid";
import { strandingOf } from "./mismatch";

const NONE: Concerns = { isStranded: false, missedPools: [], isForEveryNode: false };

/** `pools` are those of the cluster, in the order to count them in. */
export function concernsOf(workload: Workload, cluster: Cluster, fleet: Fleet, pools = cluster.pools): Concerns {
  const { isCertain, judgedIn } = fleet.assign(provenanceOf(workload));
  // One that may go to other clusters is judged on all their pools at once.
  const judged = isCertain ? cluster : judgedIn[0];
  if (!judged || workload.unknownReceiver) return NONE;
  if (strandingOf(workload, judged)) return { ...NONE, isStranded: true };
  const gap = daemonGapOf(workload, judged);
  const missed = new Set<Pool>(gap?.pools.map(({ pool }) => pool));
  const missedPools = missed.size === 0 ? [] : pools.flatMap((pool, index) => (missed.has(pool) ? index : []));
  return { ...NONE, missedPools, isForEveryNode: missedPools.length > 0 && gap?.evidence !== undefined };
}
