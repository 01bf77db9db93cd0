// Whether a workload's pods can run on a pool: what admission adds to them, and which taints block them.
import { memoizeByIdentity, once } from "../base/memoize";
import { contains } from "../base/span";
import { DAEMON_TOLERATIONS, DEFAULT_TOLERATIONS } from "../catalog/admission";
import { mayBe, missingDefaults, resourceToleration } from "../model/admission";
import {
  all,
  any,
  gapsOf,
  isGap,
  joined,
  NO_ITEMS,
  unknownItems,
  unlessGaps,
  type Answer,
  type Gap,
  type Gaps,
} from "../model/gap";
import type { ClusterObject } from "../model/objects/cluster-objects";
import { fieldOfTaint, type Pool, type Taint } from "../model/pools/pool";
import type { Requirement, Requirements } from "../model/requirement";
import type { PodMutation } from "../model/workloads/pod-mutation";
import { tolerates, type Toleration, type Tolerations } from "../model/workloads/toleration";
import type { Lineage, Workload } from "../model/workloads/workload";
import { PoolIndex } from "./pool-index";
import { isNamed, selects } from "./selection";

/** Whether a workload's pods can run on a pool. */
export type Fit = {
  /** The taints that its known tolerations certainly do not get past. */
  readonly blockers: readonly Taint[];
} & (
  | { readonly verdict: "fits" | "blocked" | "not-selected"; readonly gaps: readonly [] }
  | { readonly verdict: "unknown"; readonly gaps: Gaps }
);

/** A workload's pods as the scheduler gets them. */
interface AdmittedWorkload {
  /** Their own first, in order. A pool's platform may add more: see `tolerationsOn`. */
  readonly tolerations: Tolerations;
  /** The node selector together with each term of the affinity. A node has to meet one of these. */
  readonly alternatives: readonly Requirements[];
  /** A patch or policy may give them another selector. */
  readonly mayBeRedirected: boolean;
}

/** Only a toleration of every taint matches this. */
const ANY_TAINT = { key: undefined, value: undefined, effect: undefined };

/** The pools of a scope, and all in it that changes pods on their way to the scheduler. */
export class Cluster {
  readonly pools: readonly Pool[];
  readonly mutations: readonly PodMutation[];
  readonly index = once(() => new PoolIndex(this.pools));
  readonly admit = memoizeByIdentity((workload: Workload) => admit(workload, this.mutations));

  constructor(
    objects: readonly ClusterObject[],
    /** The retired taint keys that its distribution still sets. */
    readonly keptKeys: readonly string[] = [],
  ) {
    this.pools = objects.filter((object) => object.kind === "pool");
    this.mutations = objects.filter((object) => object.kind === "mutation");
  }

  fit(workload: Workload, pool: Pool): Fit {
    const { nodeName, unknownReceiver } = workload;
    const selected = all([selects(this.admit(workload).alternatives, pool), !nodeName || isNamed(nodeName, pool)]);
    if (selected === false) return { verdict: "not-selected", blockers: [], gaps: [] };

    const tolerations = this.tolerationsOn(workload, pool);
    const passes = pool.taints.map((taint): Answer => {
      // A pod that names its node never meets the scheduler, but is still evicted.
      const isHarmless = taint.effect === "PreferNoSchedule" || (nodeName && taint.effect === "NoSchedule");
      if (isHarmless || taint.isStartup) return true;
      // With an unknown key or effect, it may be a taint that needs no toleration.
      const gaps = [fieldOfTaint(taint, "key"), fieldOfTaint(taint, "effect")].filter(isGap);
      return any([tolerates(tolerations, taint), unlessGaps(false, gaps)]);
    });
    const blockers = pool.taints.filter((_, index) => passes[index] === false);
    const passesOthers =
      pool.taintGaps.length === 0 ||
      tolerates(tolerations, { ...ANY_TAINT, at: pool.at }) === true ||
      unlessGaps(true, pool.taintGaps);

    const fits = all([selected, ...passes, passesOthers]);
    const answer: Answer = fits === false && unknownReceiver ? [unknownReceiver] : fits;
    if (typeof answer === "boolean") return { verdict: answer ? "fits" : "blocked", blockers, gaps: [] };
    return { verdict: "unknown", blockers, gaps: answer };
  }

  /** With what the pool's platform adds. */
  tolerationsOn(workload: Workload, { platform }: Pool): Tolerations {
    const { tolerations, alternatives } = this.admit(workload);
    const added = (isDaemon(workload) ? [] : workload.resources).map((resource): Toleration => {
      const unsure: Gap = { reason: "resource-toleration", at: workload.at };
      const [key, gaps] = isGap(resource) ? ["", [resource]] : [resource, platform?.toleratesResources ? [] : [unsure]];
      return { ...resourceToleration(key), addedBy: "ExtendedResourceToleration", gaps };
    });
    for (const { label, value, taint } of platform?.toleratesSelected ?? []) {
      const asks = ({ key, operator, values }: Requirement): boolean =>
        key === label && (value === undefined || isGap(operator) || values.includes(value));
      if (alternatives.some(({ known }) => known.some(asks)))
        added.push({ ...resourceToleration(taint), addedBy: platform?.name });
    }
    return added.length === 0 ? tolerations : { ...tolerations, known: [...tolerations.known, ...added] };
  }
}

function admit(workload: Workload, mutations: readonly PodMutation[]): AdmittedWorkload {
  const { tolerations: own, terms } = workload;
  const patches = mutations.filter((mutation) => mayPatch(mutation, workload));
  const runtimeClass = runtimeClassOf(workload, mutations);
  const additions = [...patches.map(tolerationsAddedBy), ...(isDaemon(workload) ? [] : [runtimeClass.tolerations])];
  const declared = [...own.known, ...daemonTolerations(workload)];
  const defaults = missingDefaults(declared).map((each) => ({ ...each, addedBy: DEFAULT_TOLERATIONS.plugin }));
  const selector = joined([workload.selector, runtimeClass.selector]);
  return {
    tolerations: joined([{ known: [...declared, ...defaults], gaps: own.gaps }, ...additions]),
    alternatives: terms.length === 0 ? [selector] : terms.map((term) => joined([selector, term])),
    mayBeRedirected: patches.some(({ selector }) => selector.gaps.length > 0),
  };
}

type PodAdditions = Pick<PodMutation, "tolerations" | "selector">;

/** What a workload's RuntimeClass adds to its pods. */
function runtimeClassOf({ runtimeClass }: Workload, mutations: readonly PodMutation[]): PodAdditions {
  if (!runtimeClass) return { tolerations: NO_ITEMS, selector: NO_ITEMS };
  const { name, at } = runtimeClass;
  const classes = mutations.filter(({ to }) => "runtimeClass" in to && (isGap(name) || mayBe(to.runtimeClass, name)));
  const [first] = isGap(name) ? [] : classes;
  if (first && classes.length === 1) {
    const selector = { ...first.selector, known: first.selector.known.map((each) => ({ ...each, at })) };
    return { tolerations: tolerationsAddedBy(first), selector };
  }
  const reason = first ? "ambiguous-runtime-class" : "absent-runtime-class";
  const gap: Gap = isGap(name) ? name : { reason, at: at.span };
  const { known, gaps } = joined(classes.map(({ tolerations }) => tolerations));
  // A class that is not in scope may select and tolerate anything.
  const selects = !first || classes.some(({ selector }) => selector.known.length + selector.gaps.length > 0);
  return {
    tolerations: { known: known.map((each) => ({ ...each, gaps: [gap] })), gaps: first ? gaps : [gap, ...gaps] },
    selector: selects ? unknownItems(gap) : NO_ITEMS,
  };
}

function tolerationsAddedBy({ tolerations, by }: PodMutation): Tolerations {
  return { ...tolerations, known: tolerations.known.map((each) => ({ ...each, addedBy: by })) };
}

/** Whether a patch, a policy or a namespace's defaults may apply to the workload. */
function mayPatch({ to, at, lineage }: PodMutation, workload: Workload): boolean {
  const { namespace, install } = workload;
  if ("runtimeClass" in to) return false;
  // A patch is a workload too, but does not patch itself.
  if (contains(at, workload.at) || areApart(lineage, workload.lineage)) return false;
  const { resourceKind, name } = install && install.resourceKind === to.resourceKind ? install : workload;
  // kustomize and Helm put prefixes and suffixes on names.
  const hasName = to.name === undefined || name === undefined || to.name.includes(name);
  return hasName && mayBe(to.resourceKind, resourceKind) && mayBe(to.namespace, namespace);
}

/** Two overlays of which neither builds on the other are never applied together. */
function areApart(one: Lineage | undefined, other: Lineage | undefined): boolean {
  return !!one && !!other && !one.includes(other[0] ?? "") && !other.includes(one[0] ?? "");
}

/** Its controller picks the nodes from the template, so what admission would add to a pod comes too late. */
function isDaemon({ resourceKind }: Workload): boolean {
  return resourceKind === "DaemonSet";
}

function daemonTolerations(workload: Workload): Toleration[] {
  const { hostNetwork } = workload;
  if (!isDaemon(workload)) return [];
  return DAEMON_TOLERATIONS.filter(({ needsHostNetwork }) => !needsHostNetwork || hostNetwork !== false).map(
    ({ key, effect, needsHostNetwork }) => ({
      ...resourceToleration(key),
      effect,
      addedBy: "the DaemonSet controller",
      gaps: needsHostNetwork ? gapsOf(hostNetwork) : [],
    }),
  );
}
