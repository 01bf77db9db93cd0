// How long a pod stays on a node with NoExecute taints. For each taint the first toleration that matches decides, and the
// least of those times counts.
import { ENDLESS_SECONDS, FAILURE_KEYS, LONG_RUNNING_KINDS } from "../catalog/eviction";
import { isSetByCluster } from "../catalog/taint-keys";
import { covers } from "../model/admission";
import { Coverage } from "../model/lists/coverage";
import type { Pool, Taint } from "../model/pools/pool";
import { isSound, isWritten, matches, type Toleration, type WrittenToleration } from "../model/workloads/toleration";
import type { Workload } from "../model/workloads/workload";
import { hasNamespacePlugins, isDaemon } from "./admission";
import type { Cluster } from "./cluster";

/** A toleration whose time is never the one that counts, because an earlier one matches all that it does. */
export interface Overruled {
  readonly loser: WrittenToleration;
  readonly winner: WrittenToleration;
}

/** A pool that takes a workload's pods, and evicts each of them after a time. */
export interface Loop {
  readonly pool: Pool;
  /** Each taint that is tolerated for a time, the shortest first. */
  readonly limits: readonly [Limit, ...Limit[]];
}

export interface Limit {
  readonly taint: Taint;
  readonly by: WrittenToleration;
  readonly seconds: number;
}

/** Whether the DaemonSet controller puts its own toleration, with no limit, in the place of this one. */
export function isOverwritten({ key = "", operator, effect }: Toleration, ofDaemon: boolean): boolean {
  return ofDaemon && FAILURE_KEYS.includes(key) && operator === "Exists" && effect === "NoExecute";
}

/** The time that a sound toleration says. Infinity if it has no limit. */
export function secondsOf({ seconds }: Toleration): number {
  return !seconds || Number(seconds) >= ENDLESS_SECONDS ? Infinity : Math.max(0, Number(seconds));
}

/** The time that it gives a pod. */
export function secondsInForce(toleration: Toleration, ofDaemon: boolean): number {
  return isOverwritten(toleration, ofDaemon) ? Infinity : secondsOf(toleration);
}

export function overruledAmong(list: readonly WrittenToleration[], ofDaemon: boolean): Overruled[] {
  const evicting = list.filter(({ effect }) => !effect || effect === "NoExecute");
  if (new Set(evicting.map(secondsOf)).size < 2) return [];
  const coverage = new Coverage(evicting.map(({ entry }) => entry));
  // It may match first, with any time.
  const firstUnsound = evicting.findIndex((each) => !isSound(each));
  return evicting.flatMap((loser, index) => {
    const { key = "", operator, value, effect } = loser;
    if (!isSound(loser) || effect !== "NoExecute" || operator === "Gt" || operator === "Lt") return [];
    const anyValue = FAILURE_KEYS.includes(key) ? "" : undefined;
    const [first = index] = coverage.covering({ key, effect, value: operator === "Exists" ? anyValue : value });
    const winner = first < index && (firstUnsound < 0 || first < firstUnsound) ? evicting[first] : undefined;
    if (!winner || secondsInForce(winner, ofDaemon) === secondsOf(loser)) return [];
    const hasNoLimit = secondsInForce(winner, ofDaemon) === Infinity;
    return hasNoLimit && isOverwritten(loser, ofDaemon) ? [] : { loser, winner };
  });
}

/** The timed tolerations of a DaemonSet whose taint never evicts its pods, and would not even if they came first. */
export function overwrittenAmong(list: readonly WrittenToleration[], ofDaemon: boolean): WrittenToleration[] {
  const timed = list.filter((each) => isOverwritten(each, ofDaemon) && isSound(each) && secondsOf(each) < Infinity);
  return timed.filter(({ key, effect, at }) => {
    const first = decidingFor({ key, value: "", effect, at }, list);
    return first && secondsInForce(first, ofDaemon) === Infinity;
  });
}

/** Its own tolerations, if its pods surely have those first and in this order. */
export function orderedTolerationsOf(workload: Workload, cluster: Cluster): readonly WrittenToleration[] | undefined {
  const { known, gaps } = cluster.admit(workload).tolerations;
  const isChanged = known.some(({ addedBy }) => typeof addedBy === "object");
  // The merge with a RuntimeClass drops every entry that another covers, even if the class adds none.
  return gaps.length > 0 || isChanged || workload.runtimeClass
    ? undefined
    : workload.tolerations.known.filter(isWritten);
}

/** PodTolerationRestriction drops a toleration that a later one covers, and that one then decides. */
export function mayBeDropped(toleration: Toleration, list: readonly Toleration[], cluster: Cluster): boolean {
  return (
    hasNamespacePlugins(cluster) && list.slice(list.indexOf(toleration) + 1).some((later) => covers(later, toleration))
  );
}

/** A DaemonSet returns to each pool that it fits. Any other workload loops only if it has nowhere else to go. */
export function loopsOf(workload: Workload, list: readonly WrittenToleration[], cluster: Cluster): Loop[] {
  const { resourceKind, nodeName, unknownReceiver } = workload;
  if (!LONG_RUNNING_KINDS.has(resourceKind) || unknownReceiver) return [];
  const { alternatives, mayBeRedirected } = cluster.admit(workload);
  const index = cluster.index();
  const ofDaemon = isDaemon(workload);
  const isTied = nodeName !== undefined || alternatives.every((each) => index.tyingRequirementOf(each));
  if (mayBeRedirected || !(ofDaemon || isTied || cluster.isComplete)) return [];
  const loops: Loop[] = [];
  for (const pool of index.candidatesFor(alternatives, nodeName)) {
    const { verdict } = cluster.fit(workload, pool);
    if (verdict === "blocked" || verdict === "not-selected") continue;
    const limits = verdict === "fits" ? limitsOn(pool, list, ofDaemon) : [];
    const [least, ...others] = limits.filter(({ by }) => !mayBeDropped(by, list, cluster));
    if (least) loops.push({ pool, limits: [least, ...others] });
    else if (!ofDaemon) return [];
  }
  return loops;
}

/** Whether it evicts, and nothing is known to take it off the node again. */
export function evictsForGood({ key = "", effect, isStartup, entry }: Taint): boolean {
  return effect === "NoExecute" && !isStartup && !isSetByCluster(key) && !entry?.timeAdded.text;
}

/** The toleration that decides for a taint. Undefined if none matches, or if it is not sure which is first. */
export function decidingFor(taint: Taint, list: readonly WrittenToleration[]): WrittenToleration | undefined {
  const first = list.find((each) => matches(each, taint) !== false);
  return first && isSound(first) && matches(first, taint) === true ? first : undefined;
}

function limitsOn({ taints }: Pool, list: readonly WrittenToleration[], ofDaemon: boolean): Limit[] {
  const limits = taints.filter(evictsForGood).flatMap((taint) => {
    const by = taint.key === undefined ? undefined : decidingFor(taint, list);
    return by ? { taint, by, seconds: secondsInForce(by, ofDaemon) } : [];
  });
  return limits.filter(({ seconds }) => seconds < Infinity).sort((a, b) => a.seconds - b.seconds);
}
