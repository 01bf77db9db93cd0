// The pools that go without a DaemonSet, and the evidence that they are not meant to.
import { CONTROL_PLANE_KEY, findAgent, NODE_CRITICAL, type Agent } from "../catalog/agents";
import type { Span } from "../base/span";
import { isSetByCluster } from "../catalog/taint-keys";
import type { Workload } from "../model/workloads/workload";
import { isDaemon } from "./admission";
import type { Cluster } from "./cluster";
import type { BlockedPool } from "./mismatch";
import { selects } from "./selection";

/** Why a DaemonSet is taken to be meant for every node. */
export type Evidence =
  | { readonly kind: "agent"; readonly agent: Agent }
  | { readonly kind: "node-critical"; readonly at: Span }
  | { readonly kind: "whole-effect"; readonly effect: string; readonly at: Span };

export interface DaemonGap {
  /** In the cluster's order, each with the taints that keep the DaemonSet off it. Never empty. */
  readonly pools: readonly BlockedPool[];
  readonly evidence?: Evidence;
}

/** Undefined for any other workload, and if no pool surely goes without it by mistake. It may be stranded too. */
export function daemonGapOf(workload: Workload, cluster: Cluster): DaemonGap | undefined {
  if (!isDaemon(workload) || workload.nodeName) return undefined;
  const { alternatives, mayBeRedirected } = cluster.admit(workload);
  if (mayBeRedirected) return undefined;
  const evidence = evidenceOf(workload);
  const pools = cluster
    .index()
    .candidatesFor(alternatives, undefined)
    .flatMap((pool) => {
      const { verdict, blockers } = cluster.fit(workload, pool);
      const taints = blockers.filter(({ key = "" }) => !isSetByCluster(key));
      if (verdict !== "blocked" || taints.length === 0 || selects(alternatives, pool) !== true) return [];
      return !evidence && taints.some(({ key = "" }) => CONTROL_PLANE_KEY.test(key)) ? [] : { pool, taints };
    });
  return pools.length > 0 ? { pools, evidence } : undefined;
}

function evidenceOf({ name, traits, tolerations }: Workload): Evidence | undefined {
  const agent = findAgent(traits?.images ?? [], name);
  if (agent) return { kind: "agent", agent };
  if (traits?.priorityClass?.name === NODE_CRITICAL) return { kind: "node-critical", at: traits.priorityClass.at.span };
  const { effect, at } =
    tolerations.known.find(({ key, effect, seconds }) => key === "" && effect?.startsWith("No") && !seconds) ?? {};
  return effect && at ? { kind: "whole-effect", effect, at } : undefined;
}
