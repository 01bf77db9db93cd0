import { uniqueBy } from "../../base/collections";
import { counted, quote } from "../../base/display";
import type { Patch } from "../../base/edit";
import { memoizeByIdentity } from "../../base/memoize";
import { spanKey, type Related } from "../../base/span";
import { write } from "../../base/value";
import { FAILURE_KEYS } from "../../catalog/eviction";
import { podKindOf } from "../../model/objects/lists";
import { showTaint } from "../../model/pools/pool";
import { readToleration, tolerationFor, type WrittenToleration } from "../../model/workloads/toleration";
import type { Workload } from "../../model/workloads/workload";
import { isDaemon } from "../../placement/admission";
import type { Cluster } from "../../placement/cluster";
import {
  evictsForGood,
  isOverwritten,
  loopsOf,
  mayBeDropped,
  orderedTolerationsOf,
  overruledAmong,
  overwrittenAmong,
  secondsInForce,
  secondsOf,
  type Loop,
  type Overruled,
} from "../../placement/eviction";
import { unsafeFix, type Fix, type Problem, type Rule } from "../rule";
import { removal } from "../shared/entry-faults";
import { deploymentExample } from "../shared/examples";
import { manualIf } from "../shared/fixes";
import { insertAbove, moveAbove } from "../shared/reorder";
import { allOf, capital, objectName, somePools, taintList, taintPlace } from "../shared/wording";

type List = readonly WrittenToleration[];

const ANY = "  - { operator: Exists, effect: NoExecute, tolerationSeconds: 60 }";
const OWN = "  - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 3600 }";

/** More would bury the first, in the list of related places. */
const MOST_POOLS = 4;

export const misleadingSeconds: Rule = {
  id: "misleading-seconds",
  severity: "warning",
  replaces: "redundant-toleration",
  summary: "A toleration's time limit evicts a pod over and over, or is not the one that counts.",
  explanation: `For each NoExecute taint of a node, the first toleration that matches decides how long a pod may stay, and the
least of those times counts. That goes wrong in three ways:

- **A loop.** The scheduler ignores \`tolerationSeconds\`. If a pool's own taint is tolerated for a time, the pod is evicted, and its
  replacement lands there again. This is reported for a DaemonSet, and for a workload that can run on no other pool. A Job or a bare Pod
  may be meant to end by then, and is not reported.
- **An earlier entry wins.** It matches all that a later one does, and has another limit or none. Put the narrow entry first.
- **The DaemonSet controller wins.** It replaces a toleration of \`node.kubernetes.io/not-ready\` or \`unreachable\` with one that has
  no limit. A list that other workloads share is not reported for this.

The rule is silent where the order of a pod's tolerations is not known: with a RuntimeClass, a policy that may add some, or an entry that cannot
be computed. It takes the place of redundant-toleration for the same entry.`,
  example: deploymentExample(["tolerations:", ANY, OWN], ["tolerations:", OWN, ANY]),
  workloads: {
    isSuspect(site, settings) {
      if (!site.entries.some(({ seconds }) => seconds.text)) return false;
      const [list, ofDaemon] = [site.entries.map(readToleration), podKindOf(site, settings) === "DaemonSet"];
      return overwrittenAmong(list, ofDaemon).length + overruledAmong(list, ofDaemon).length > 0;
    },
    keywords: (cluster) => (hasEvictingTaints(cluster) ? ["tolerationseconds"] : []),
    *check(workload, cluster, siblings) {
      if (!workload.tolerations.known.some(({ seconds }) => seconds)) return;
      const list = orderedTolerationsOf(workload, cluster);
      if (!list) return;
      // A loop comes first, since it says more about the same entry.
      const loops = hasEvictingTaints(cluster) ? loopsOf(workload, list, cluster) : [];
      for (const loop of uniqueBy(loops, ({ limits: [{ by }] }) => by)) yield looping(loop, loops, list, workload);
      for (const each of overruledAmong(list, isDaemon(workload)))
        if (!mayBeDropped(each.winner, list, cluster) && !isFromController(each.loser, workload))
          yield overruled(each, list, workload);
      for (const each of overwrittenAmong(list, isDaemon(workload)))
        if (!entriesOfOthers(siblings).has(spanKey(each.at))) yield overwritten(each, workload);
    },
  },
};

const hasEvictingTaints = memoizeByIdentity(({ pools }: Cluster) =>
  pools.some(({ taints }) => taints.some(evictsForGood)),
);

/** Where the tolerations of the workloads that are no DaemonSets are written. */
const entriesOfOthers = memoizeByIdentity((workloads: readonly Workload[]): ReadonlySet<string> => {
  const others = workloads.filter((each) => !isDaemon(each));
  return new Set(others.flatMap(({ tolerations }) => tolerations.known.flatMap(({ at }) => (at ? spanKey(at) : []))));
});

/** A Pod that is saved from a cluster has what its DaemonSet's controller has added. */
function isFromController({ key = "", seconds }: WrittenToleration, { resourceKind }: Workload): boolean {
  return resourceKind === "Pod" && FAILURE_KEYS.includes(key) && seconds === "";
}

function looping({ limits }: Loop, loops: readonly Loop[], list: List, workload: Workload): Problem {
  const [{ taint, by, seconds }] = limits;
  const own = loops.filter(({ limits: [first] }) => first.by === by);
  const pools = somePools(own.map(({ pool }) => pool));
  const fate = `each of its pods on ${pools} is evicted ${after(seconds)}, and the next one lands there again`;
  const cause = `${capital(objectName(workload))} tolerates the taint ${taintList([taint])} only for a time`;
  const related = own.slice(0, MOST_POOLS).map(({ pool, limits: [first] }) => taintPlace(first.taint, pool));
  const meant = overruledAmong(list, isDaemon(workload)).find(
    ({ loser, winner }) => winner === by && loser.key === taint.key && secondsOf(loser) === Infinity,
  );
  if (meant)
    return {
      at: meant.loser.entry.written.origin,
      message: `${cause}, because an earlier toleration matches first. So ${fate}. ${wayUp(meant)}.`,
      related: [matchesFirst(by), ...related],
      fixes: [movedUp(meant, list)],
    };

  const all = own.flatMap((loop) => loop.limits);
  const timed = uniqueBy(all, (limit) => limit.by).map((limit) => limit.by);
  const isNamed = timed.every(({ key }) => key !== "");
  const taints = uniqueBy(all, (limit) => showTaint(limit.taint)).map((limit) => limit.taint);
  const first = list.find((each) => timed.includes(each)) ?? by;
  const way = isNamed ? `Remove ${secondsName(by)}` : "Put a toleration of that taint with no limit above this one";
  return {
    at: by.entry.written.origin,
    message: `${cause}, so ${fate}. ${way}.`,
    related,
    fixes: [
      isNamed
        ? unsafeFix(way, ...timed.map(withoutLimit))
        : unsafeFix(
            `Tolerate ${allOf(taints.map(showTaint))} with no limit`,
            insertAbove(taints.map(tolerationFor), first, list, workload.list),
          ),
    ],
  };
}

function overruled(fault: Overruled, list: List, workload: Workload): Problem {
  const { loser, winner } = fault;
  const [said, real] = [secondsOf(loser), secondsInForce(winner, isDaemon(workload))];
  const subject = loser.key ? `The toleration of ${quote(loser.key)}` : "This toleration";
  const claim = said === Infinity ? "does not keep a pod on its node" : `does not evict a pod ${after(said)}`;
  const truth = real === Infinity ? "has no limit" : `evicts it ${after(real)}`;
  const [way, fix] = repairOf(fault, list, workload);
  return {
    at: loser.entry.written.origin,
    message: `${subject} ${claim}: an earlier one matches first, and ${truth}. ${way}.`,
    related: [matchesFirst(winner)],
    fixes: [fix],
  };
}

function repairOf(fault: Overruled, list: List, workload: Workload): [string, Fix | undefined] {
  const { loser, winner } = fault;
  if (loser.seconds && isOverwritten(loser, isDaemon(workload)))
    return [
      "Remove it: if it came first, the DaemonSet controller would take its limit away",
      unsafeFix("Remove this toleration", removal(loser.entry)),
    ];
  const hasSameValues = loser.operator === "Exists" || winner.operator !== "Exists";
  if (winner.key !== loser.key || winner.effect !== loser.effect || !hasSameValues)
    return [wayUp(fault), movedUp(fault, list)];
  const fix = unsafeFix("Remove the earlier toleration", removal(winner.entry));
  return ["Keep one of the two", manualIf(loser.key === "", fix)];
}

function overwritten(toleration: WrittenToleration, workload: Workload): Problem {
  const way = `Remove ${secondsName(toleration)}`;
  return {
    at: toleration.entry.written.origin,
    message: `${capital(objectName(workload))} is not evicted ${after(secondsOf(toleration))}: its controller replaces a toleration of ${quote(toleration.key ?? "")} with one that has no limit. ${way}.`,
    fixes: [unsafeFix(way, withoutLimit(toleration))],
  };
}

function after(seconds: number): string {
  return seconds === 0 ? "at once" : `after ${counted(seconds, "second")}`;
}

function secondsName({ entry }: WrittenToleration): string {
  return entry.seconds.field?.name ?? "tolerationSeconds";
}

function matchesFirst({ at }: WrittenToleration): Related {
  return { at, message: "This toleration matches first." };
}

function withoutLimit({ entry }: WrittenToleration): Patch | undefined {
  return write(entry.seconds.field, { op: "remove" });
}

/** Values or a patch cannot put an entry above one that a template or a base has. */
function wayUp({ loser, winner }: Overruled): string {
  return loser.at.file === winner.at.file
    ? "Move this one above it"
    : "That one is in another file: narrow it, or put this one above it there";
}

function movedUp({ loser, winner }: Overruled, list: List): Fix | undefined {
  return unsafeFix("Move it above the earlier toleration", moveAbove(loser, winner, list));
}
