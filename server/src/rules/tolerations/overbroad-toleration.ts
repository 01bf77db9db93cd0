import { uniqueBy } from "../../base/collections";
import { quote } from "../../base/display";
import { memoizeByIdentity } from "../../base/memoize";
import type { Related } from "../../base/span";
import { DEFAULT_TOLERATIONS } from "../../catalog/admission";
import { UNREACHABLE } from "../../catalog/eviction";
import type { GapReason } from "../../model/gap";
import { podKindOf } from "../../model/objects/lists";
import { virtualNodesOf } from "../../model/pools/virtual";
import { isSound, isWritten, matches, readToleration, type WrittenToleration } from "../../model/workloads/toleration";
import type { Workload } from "../../model/workloads/workload";
import { isDaemon } from "../../placement/admission";
import { belongsToOneNode, excessOf, poolsOpenedTo, virtualPoolsIn, type Excess } from "../../placement/breadth";
import type { Cluster } from "../../placement/cluster";
import { DAEMON_KEYWORD } from "../../placement/daemon-gap";
import { overruledAmong } from "../../placement/eviction";
import type { Problem, Rule } from "../rule";
import { disjointRuns } from "../shared/entry-faults";
import { deploymentExample } from "../shared/examples";
import { allOf, capital, objectName, somePools, taintList, taintPlace } from "../shared/wording";

type List = readonly WrittenToleration[];

/** More would bury the first, in the list of related places. */
const MOST_POOLS = 4;

/** With one of these gaps, what is deployed may have another kind or another list than what was read. */
const DOUBTS: ReadonlySet<GapReason> = new Set([
  ...(["template-condition", "unseen-values", "other-values", "post-renderer"] as const),
  ...(["plug-in", "failed-build"] as const),
]);

export const overbroadToleration: Rule = {
  id: "overbroad-toleration",
  severity: "info",
  summary: "A workload tolerates so much that it lands, or stays, where it should not.",
  explanation: `\`operator: Exists\` with no key matches every taint, also those that Kubernetes sets. That suits a DaemonSet. Any other
workload can then land on pools that are set aside for others, and returns to a cordoned node while that is being drained.

A pod leaves a failed node after 300 seconds, because Kubernetes gives it timed tolerations of \`node.kubernetes.io/not-ready\` and
\`unreachable\`. It gets neither if it has its own. One with no \`tolerationSeconds\` keeps it on the failed node, and nothing replaces it.

Fargate and virtual nodes run no pods of DaemonSets. A DaemonSet that tolerates their taint still gets a pod for each, which never starts and
holds up its rollouts. Keep it off them with a node affinity.

Static pods, workloads that name their node, and values for a chart that is not on disk are not reported. There is no fix, since only you
know which taints the workload needs.`,
  example: deploymentExample(
    ["tolerations:", "  - operator: Exists"],
    ["tolerations:", "  - { key: CriticalAddonsOnly, operator: Exists }"],
  ),
  workloads: {
    isSuspect(site, settings) {
      if (!site.entries.some(({ key }) => key.text === "" || key.text?.startsWith("node.kubernetes.io/"))) return false;
      const kind = podKindOf(site, settings);
      return !!kind && kind !== "DaemonSet" && culpritsOf(excessOf(site.entries.map(readToleration))).length > 0;
    },
    keywords: (cluster) => (virtualPoolsOf(cluster).length > 0 ? [DAEMON_KEYWORD] : []),
    check(workload, cluster) {
      const { resourceKind, tolerations, unknownReceiver } = workload;
      // Whoever uses a PodTemplate decides where its pods go.
      if (unknownReceiver || resourceKind === "PodTemplate" || belongsToOneNode(workload)) return [];
      if (tolerations.gaps.some(({ reason }) => DOUBTS.has(reason))) return [];
      const list = tolerations.known.filter(isWritten);
      return isDaemon(workload) ? onVirtualNodes(workload, list, cluster) : tooWide(workload, list, cluster);
    },
  },
};

const virtualPoolsOf = memoizeByIdentity(virtualPoolsIn);

function onVirtualNodes(workload: Workload, list: List, cluster: Cluster): Problem[] {
  return virtualPoolsOf(cluster).flatMap((pool) => {
    const nodes = virtualNodesOf(pool);
    const taint = pool.taints.find(({ key }) => key === nodes?.taint.key);
    const by = taint && list.find((each) => isSound(each) && matches(each, taint) === true);
    if (!nodes || !by || cluster.fit(workload, pool).verdict !== "fits") return [];
    const { key, value } = nodes.label;
    return {
      at: by.entry.written.origin,
      message: `${capital(objectName(workload))} tolerates the taint of ${nodes.name}, so it gets a pod for each of them, which never starts. Add a required node affinity with ${quote(key)} NotIn ${quote(value)}.`,
      related: [{ at: pool.at, message: `This gives the cluster ${nodes.name}.` }],
    };
  });
}

function tooWide(workload: Workload, list: List, cluster: Cluster): Problem[] {
  const excess = reportable(excessOf(list), workload, list);
  const { everyTaint, cordon, failures } = excess;
  const [first, ...others] = culpritsOf(excess);
  if (!first || isPartOfBrokenEntry(first, list)) return [];

  const opened = everyTaint ? poolsOpenedTo(workload, cluster) : [];
  const { alternatives } = cluster.admit(workload);
  const isTied = alternatives.every((each) => cluster.index().tyingRequirementOf(each));
  const places = isTied ? [] : opened.map(({ pool }) => pool);
  const virtual = [...new Set(places.flatMap((pool) => virtualNodesOf(pool)?.name ?? []))];
  const pools = places.filter((pool) => !virtualNodesOf(pool));
  const targets = [...(pools.length > 0 ? [somePools(pools)] : []), ...virtual, "a node that is being drained"];
  const state = failures.some(({ key }) => key === UNREACHABLE) ? "has died" : "is not ready";
  const fates = [
    ...(cordon ? [`can land on ${targets.join(", or on ")}`] : []),
    ...(failures.length > 0 ? [`is never evicted from a node that ${state}`] : []),
  ];

  const needed = uniqueBy(isTied ? opened.flatMap(({ taints }) => taints) : [], (taint) => taintList([taint]));
  const related: Related[] = [
    ...others.map(({ at }) => ({ at, message: "This toleration goes too far as well." })),
    ...opened.slice(0, MOST_POOLS).flatMap(({ pool, taints: [taint] }) => (taint ? taintPlace(taint, pool) : [])),
  ];
  const way = needed.length > 0 && needed.length <= MOST_POOLS ? `Tolerate only ${taintList(needed)}` : wayOut(excess);
  const message = `${capital(objectName(workload))} tolerates ${breadthOf(excess)}, so it ${fates.join(", and ")}. ${way}.`;
  return [{ at: first.entry.written.origin, message, related }];
}

/** Leaves out the failed nodes where staying on one is no fault, may not be so, or is misleading-seconds' to report. */
function reportable(excess: Excess, { resourceKind, tolerations }: Workload, list: List): Excess {
  // Nothing would replace a bare Pod.
  if (resourceKind === "Pod" || tolerations.gaps.length > 0) return { ...excess, failures: [] };
  const winners = new Set(overruledAmong(list, false).map(({ winner }) => winner));
  return { ...excess, failures: excess.failures.filter(({ by }) => !winners.has(by)) };
}

function culpritsOf({ everyTaint, cordon, failures }: Excess): WrittenToleration[] {
  return [...new Set([everyTaint ?? cordon ?? [], ...failures.map(({ by }) => by)].flat())];
}

/** Extra dashes may have cut `operator: Exists` off from its key. That is invalid-toleration's to report. */
function isPartOfBrokenEntry({ entry }: WrittenToleration, list: List): boolean {
  const run = disjointRuns(list.map((each) => each.entry)).find((entries) => entries.includes(entry)) ?? [];
  return run.some((each) => !isSound(readToleration(each)));
}

function breadthOf({ everyTaint, cordon, failures }: Excess): string {
  const isAnyFailure = failures.some(({ by }) => by.key === "");
  if (everyTaint) {
    if (everyTaint.effect === "" || isAnyFailure) return "every taint";
    return allOf(["every NoSchedule taint", ...failures.map(({ key }) => quote(key))]);
  }
  const endless = isAnyFailure ? ["every NoExecute taint"] : failures.map(({ key }) => quote(key));
  return allOf([...(cordon ? ["a cordon"] : []), ...(endless.length > 0 ? [`${allOf(endless)} for ever`] : [])]);
}

function wayOut({ everyTaint, cordon, failures }: Excess): string {
  if (everyTaint ?? failures.some(({ by }) => by.key === "")) return "Name the taints that it needs";
  if (cordon) return failures.length > 0 ? "Remove these tolerations" : "Remove this toleration";
  const isForScheduling = failures.every(({ by }) => by.effect === "");
  return isForScheduling
    ? `Set the effect to NoSchedule, and it leaves after ${DEFAULT_TOLERATIONS.seconds} seconds`
    : "Set a time limit with tolerationSeconds";
}
