// The pools that go without a DaemonSet, and the evidence that they are not meant to.
import { groupBy } from "../base/collections";
import { memoizeByIdentity } from "../base/memoize";
import type { Span } from "../base/span";
import { UNKNOWN_CHARACTER } from "../base/string-content";
import { CONTROL_PLANE_KEY, findAgent, NODE_CRITICAL, repositoryOf, type Agent } from "../catalog/agents";
import { isLasting, type Pool } from "../model/pools/pool";
import { isSelective, type Workload } from "../model/workloads/workload";
import { isDaemon } from "./admission";
import type { Cluster } from "./cluster";
import { isMeantFor } from "./daemon-nodes";
import type { BlockedPool } from "./mismatch";

/** A chart that prints one has this word, be it in a template or in its values. */
export const DAEMON_KEYWORD = "daemonset";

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

/**
 * Undefined for any other workload, and if no pool surely goes without it by mistake. It may be stranded too.
 * Among the `others` in the cluster may be a copy of it for some of those pools. They are asked for only if there is a gap.
 */
export function daemonGapOf(
  workload: Workload,
  cluster: Cluster,
  others: () => readonly Workload[] = () => [],
): DaemonGap | undefined {
  if (!isDaemon(workload) || workload.nodeName) return undefined;
  const { alternatives, mayBeRedirected } = cluster.admit(workload);
  if (mayBeRedirected) return undefined;
  const evidence = evidenceOf(workload);
  // The control plane runs no workloads, and so needs neither their volumes nor their helpers.
  const sparesControlPlane = !evidence || (evidence.kind === "agent" && evidence.agent.role === "storage");
  const missed = cluster
    .index()
    .candidatesFor(alternatives, undefined)
    .flatMap((pool) => {
      const { verdict, blockers } = cluster.fit(workload, pool);
      const taints = blockers.filter(isLasting);
      if (verdict !== "blocked" || taints.length === 0 || !isMeantFor(workload, pool, cluster)) return [];
      return sparesControlPlane && taints.some(({ key = "" }) => CONTROL_PLANE_KEY.test(key)) ? [] : { pool, taints };
    });
  if (missed.length === 0) return undefined;
  const served = servedByCopies(workload, others(), cluster);
  const pools = missed.filter(({ pool }) => !served.has(pool));
  return pools.length > 0 ? { pools, evidence } : undefined;
}

function evidenceOf({ name, traits, tolerations }: Workload): Evidence | undefined {
  const agent = findAgent(traits?.images ?? [], name);
  if (agent) return { kind: "agent", agent };
  if (traits?.priorityClass?.name === NODE_CRITICAL) return { kind: "node-critical", at: traits.priorityClass.at.span };
  // One with a time limit only puts an eviction off.
  const { effect, at } =
    tolerations.known.find(({ key, effect, seconds }) => key === "" && effect?.startsWith("No") && !seconds) ?? {};
  return effect && at ? { kind: "whole-effect", effect, at } : undefined;
}

/** The last name in the repository of its first image, such as `fluent-bit`. */
export function programOf({ traits }: Workload): string | undefined {
  const [image] = traits?.images ?? [];
  const program = image && repositoryOf(image).split("/").at(-1);
  return program?.includes(UNKNOWN_CHARACTER) ? undefined : program;
}

/** The DaemonSets that may be copies for some pools, by their program. */
export function copiesAmong(workloads: readonly Workload[]): ReadonlyMap<string | undefined, readonly Workload[]> {
  return groupBy(
    workloads.filter((workload) => isDaemon(workload) && isSelective(workload)),
    programOf,
  );
}

/**
 * A pool may have a DaemonSet of its own for the same program, as with more memory. Its taint then keeps the general one
 * off on purpose. Such a copy shares no pool with the general one.
 */
function servedByCopies(workload: Workload, others: readonly Workload[], cluster: Cluster): Set<Pool> {
  const program = programOf(workload);
  const copies = program === undefined ? [] : (copiesAmong(others).get(program) ?? []);
  if (copies.length === 0) return new Set();
  const poolsOf = poolsIn(cluster);
  const own = new Set(poolsOf(workload).filter((pool) => cluster.fit(workload, pool).verdict === "fits"));
  const apart = copies.map(poolsOf).filter((pools) => own.size > 0 && !pools.some((pool) => own.has(pool)));
  return new Set(apart.flat());
}

/** Those that a workload may run on. */
const poolsIn = memoizeByIdentity((cluster: Cluster) =>
  memoizeByIdentity((workload: Workload): Pool[] =>
    cluster
      .index()
      .candidatesFor(cluster.admit(workload).alternatives, workload.nodeName)
      .filter((pool) => ["fits", "unknown"].includes(cluster.fit(workload, pool).verdict)),
  ),
);
