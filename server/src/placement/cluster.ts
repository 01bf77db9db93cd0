import { contains } from "../base/span";
import { DAEMON_TOLERATIONS, DEFAULT_TOLERATIONS } from "../catalog/admission";
import { missingDefaults, resourceToleration } from "../model/admission";
import { all, same, type Answer } from "../model/answer";
import type { Pool, Taint } from "../model/pools/pool";
import { joined, UNKNOWN_REQUIREMENTS, type Requirement, type Requirements } from "../model/requirement";
import { tolerates, type Held, type Tolerations } from "../model/workloads/toleration";
import type { ClusterObject, Lineage, PodMutation, Workload } from "../model/workloads/workload";
import { isNamed, selects, waysOf } from "./selection";

export interface Fit {
  readonly verdict: "fits" | "blocked" | "not-selected" | "unknown";
  /** The taints that certainly keep the pods off. */
  readonly blockers: readonly Taint[];
}

/** A workload's pods as the scheduler gets them. */
export interface Admitted {
  /** Their own first, in order. A pool's platform may add more: see `tolerationsOn`. */
  readonly tolerations: Tolerations;
  readonly ways: readonly Requirements[];
  /** A patch or policy may give them another selector. */
  readonly mayBeRedirected: boolean;
}

const ANY_TAINT = { key: undefined, value: undefined, effect: undefined };

/** The pools of a scope, and all in it that changes pods on their way to the scheduler. */
export class Cluster {
  readonly pools: readonly Pool[];
  readonly mutations: readonly PodMutation[];
  private readonly admitted = new WeakMap<Workload, Admitted>();

  constructor(
    members: readonly ClusterObject[],
    /** The retired taint keys that its distribution still sets. */
    readonly keptKeys: readonly string[] = [],
  ) {
    this.pools = members.filter((member) => member.kind === "pool");
    this.mutations = members.filter((member) => member.kind === "mutation");
  }

  fit(workload: Workload, pool: Pool): Fit {
    const { nodeName } = workload;
    const selected = all([selects(this.admit(workload).ways, pool), !nodeName || isNamed(nodeName.name, pool)]);
    if (selected === false) return { verdict: "not-selected", blockers: [] };

    const tolerations = this.tolerationsOn(workload, pool);
    const taints = pool.hasOtherTaints ? [...pool.taints, { ...ANY_TAINT, at: pool.at }] : pool.taints;
    const passes = taints.map((taint): Answer => {
      // A pod that names its node never meets the scheduler, but is still evicted.
      const isHarmless = taint.effect === "PreferNoSchedule" || (nodeName && taint.effect === "NoSchedule");
      if (isHarmless || taint.isStartup) return true;
      const answer = tolerates(tolerations, taint);
      return answer === false && (taint.key === undefined || taint.effect === undefined) ? undefined : answer;
    });
    const blockers = taints.filter((_, index) => passes[index] === false);
    if (blockers.length > 0 && !workload.isPassedOn) return { verdict: "blocked", blockers };
    return { verdict: all([selected, ...passes]) ? "fits" : "unknown", blockers };
  }

  admit(workload: Workload): Admitted {
    const admitted = this.admitted.get(workload) ?? admit(workload, this.mutations);
    this.admitted.set(workload, admitted);
    return admitted;
  }

  /** With what the pool's platform adds. */
  tolerationsOn(workload: Workload, { platform }: Pool): Tolerations {
    const { tolerations, ways } = this.admit(workload);
    const added: Held[] = (isDaemon(workload) ? [] : workload.resources).map((key) => ({
      ...resourceToleration(key ?? ""),
      key,
      addedBy: "ExtendedResourceToleration",
      isDoubtful: !platform?.toleratesResources,
    }));
    for (const { label, value, taint } of platform?.toleratesSelected ?? []) {
      const asks = ({ key, operator, values }: Requirement): boolean =>
        key === label && (value === undefined || operator === undefined || values.includes(value));
      if (ways.some(({ known }) => known.some(asks)))
        added.push({ ...resourceToleration(taint), addedBy: platform?.name });
    }
    return added.length === 0 ? tolerations : { ...tolerations, known: [...tolerations.known, ...added] };
  }
}

function admit(workload: Workload, mutations: readonly PodMutation[]): Admitted {
  const { runtimeClass, tolerations: own } = workload;
  const reaching = mutations.filter((mutation) => reaches(mutation, workload));
  const classes = reaching.filter(({ to }) => "runtimeClass" in to);
  const [sole] = classes.length === 1 && runtimeClass?.name !== undefined ? classes : [];
  const helping = isDaemon(workload) ? reaching.filter((mutation) => !classes.includes(mutation)) : reaching;
  const added = helping.flatMap((mutation) =>
    mutation.tolerations.known.map((each) => ({ ...each, addedBy: mutation.by, isDoubtful: mutation !== sole })),
  );
  const declared = [...own.known, ...daemonTolerations(workload)];
  const defaults = missingDefaults(declared).map((each) => ({ ...each, addedBy: DEFAULT_TOLERATIONS.plugin }));

  // A class that is not in scope may select and tolerate anything.
  const isClassUnseen = runtimeClass !== undefined && (classes.length === 0 || runtimeClass.name === undefined);
  const mayNarrow = isClassUnseen || classes.some(({ selector }) => selector.isOpen || selector.known.length > 0);
  const ofClass =
    sole && runtimeClass
      ? [{ ...sole.selector, known: sole.selector.known.map((each) => ({ ...each, at: runtimeClass.at })) }]
      : mayNarrow
        ? [UNKNOWN_REQUIREMENTS]
        : [];
  return {
    tolerations: {
      known: [...declared, ...defaults, ...added],
      isOpen:
        own.isOpen || (isClassUnseen && !isDaemon(workload)) || helping.some(({ tolerations }) => tolerations.isOpen),
    },
    ways: waysOf(joined([workload.selector, ...ofClass]), workload.terms),
    mayBeRedirected: reaching.some(({ to, selector }) => !("runtimeClass" in to) && selector.isOpen),
  };
}

function reaches({ to, at, lineage }: PodMutation, workload: Workload): boolean {
  const { runtimeClass, namespace, install } = workload;
  if ("runtimeClass" in to) return runtimeClass !== undefined && same(to.runtimeClass, runtimeClass.name) !== false;
  // A patch is a workload too, but does not amend itself.
  if (contains(at, workload.at) || areApart(lineage, workload.lineage)) return false;
  const { resourceKind, name } = install && install.resourceKind === to.resourceKind ? install : workload;
  // kustomize and Helm put prefixes and suffixes on names.
  const isNamed = to.name === undefined || name === undefined || to.name.includes(name);
  return isNamed && same(to.resourceKind, resourceKind) !== false && same(to.namespace, namespace) !== false;
}

/** Two overlays of which neither builds on the other are never applied together. */
function areApart(one: Lineage | undefined, other: Lineage | undefined): boolean {
  return !!one && !!other && !one.includes(other[0] ?? "") && !other.includes(one[0] ?? "");
}

/** Its controller picks the nodes from the template, so what admission would add to a pod comes too late. */
function isDaemon({ resourceKind }: Workload): boolean {
  return resourceKind === "DaemonSet";
}

function daemonTolerations(workload: Workload): Held[] {
  const { hostNetwork } = workload;
  if (!isDaemon(workload)) return [];
  return DAEMON_TOLERATIONS.filter(({ needsHostNetwork }) => !needsHostNetwork || hostNetwork !== false).map(
    ({ key, effect, needsHostNetwork }) => ({
      ...resourceToleration(key),
      effect,
      addedBy: "the DaemonSet controller",
      isDoubtful: needsHostNetwork && !hostNetwork,
    }),
  );
}
