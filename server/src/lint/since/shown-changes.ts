// The changes to placement as plain data and as sentences, with their secrets masked.
import { groupsOf, uniqueBy } from "../../base/collections";
import { quote } from "../../base/display";
import type { Span } from "../../base/span";
import { showTaint, type Pool } from "../../model/pools/pool";
import { provenanceOf } from "../../model/provenance";
import type { Cause, Change, ChangedPool, ClusterChanges, Effect } from "../../placement/changes/changes";
import { maskOf, type Mask } from "../../project/mask";
import { spansOf } from "../../project/placement/listed-workloads";
import { Presenter } from "../../project/placement/presenter";
import type { Workspace } from "../../project/workspace";
import { fullName, namesOf, poolName, sentenceOf, type ShownEffect } from "../../rules/placement/change-words";
import { allOf } from "../../rules/shared/wording";
import { secretsOfChanges } from "./strandings";

export interface ShownChange<Place> {
  readonly cause: Cause;
  readonly message: string;
  /** Those in which it has this very effect. One that nothing names is left out. */
  readonly clusters: readonly string[];
  /** For a change to a pool. */
  readonly pool: string | undefined;
  readonly workloads: readonly ShownEffect[];
  /** How many more workloads may lose a pool, where one of the two verdicts is unknown. */
  readonly unknown: number;
  /** What was changed. A pool that is gone has no place, and then it is one of its workloads. */
  readonly at: Place | undefined;
}

/** One change in one cluster. */
interface Part<Place> extends Omit<ShownChange<Place>, "message" | "clusters"> {
  readonly cluster: string | undefined;
  /** How the sentence begins. */
  readonly subject: string;
}

/** The worst first. */
export function showChanges<Place>(
  clusters: readonly ClusterChanges[],
  workspace: Workspace,
  placeOf: (span: Span) => Place,
): ShownChange<Place>[] {
  const parts = clusters
    .filter(({ changes }) => changes.length > 0)
    .flatMap((each) => new ChangePresenter(workspace, each, placeOf).parts());
  const keyOf = ({ subject, workloads, unknown, cluster }: Part<Place>): string =>
    JSON.stringify([subject, workloads, unknown, cluster === undefined]);
  const shown = groupsOf(parts, keyOf).map((same) => {
    const [{ cause, pool, workloads, unknown, at }] = same;
    const names = [...new Set(same.flatMap(({ cluster }) => cluster ?? []))].sort();
    return { cause, message: sentenceOf(same[0], names), clusters: names, pool, workloads, unknown, at };
  });
  const rankOf = ({ workloads }: ShownChange<Place>): number =>
    Number(workloads.some(({ isStranded }) => isStranded)) + Number(workloads.some(({ loses }) => loses.length > 0));
  return shown.sort((a, b) => rankOf(b) - rankOf(a) || (a.message < b.message ? -1 : 1));
}

class ChangePresenter<Place> extends Presenter<Place> {
  private readonly mask: Mask;

  constructor(
    workspace: Workspace,
    private readonly changes: ClusterChanges,
    placeOf: (span: Span) => Place,
  ) {
    super(workspace, changes.after.fleet.evidence.root, placeOf);
    this.mask = maskOf(secretsOfChanges(changes, this.scope));
  }

  parts(): Part<Place>[] {
    return this.changes.changes.map((change) => {
      const { cause, pool, effects } = change;
      // Several builds may print one workload.
      const all = uniqueBy(
        effects.map((effect) => this.effect(effect)),
        (effect) => JSON.stringify(effect),
      ).sort((a, b) => (fullName(a) < fullName(b) ? -1 : 1));
      const workloads = all.filter(({ loses, gains }) => loses.length + gains.length > 0);
      const named = [...new Set(namesOf(workloads.length > 0 ? workloads : all))];
      const worst = effects.toSorted((a, b) => Number(b.isStranded) - Number(a.isStranded));
      const places = [...(pool ? placesOf(pool, cause) : []), ...worst.flatMap(({ workload }) => spansOf(workload))];
      return {
        cause,
        cluster: this.masked(this.changes.after.cluster.name),
        pool: this.masked(pool?.pool.name),
        subject: this.subjectOf(change, allOf(named)),
        workloads,
        unknown: all.length - workloads.length,
        at: this.place(...places.filter(({ file }) => !this.scope.isHidden(file))),
      };
    });
  }

  private effect({ workload, loses, gains, isStranded }: Effect): ShownEffect {
    const [name, namespace, variant] = [workload.name, workload.namespace, workload.variant].map(this.masked);
    const poolNames = (pools: readonly ChangedPool[]): (string | undefined)[] =>
      pools.map(({ pool }) => this.masked(pool.name)).sort();
    const { isCertain: isAssigned } = this.changes.after.fleet.assign(provenanceOf(workload));
    const kind = workload.resourceKind;
    return { kind, name, namespace, variant, isAssigned, loses: poolNames(loses), gains: poolNames(gains), isStranded };
  }

  private subjectOf({ cause, pool }: Change, workloads: string): string {
    if (!pool) return cause === "workload" ? `Changing ${workloads}` : `Changing what admission adds to ${workloads}`;
    const name = poolName(this.masked(pool.pool.name));
    const oldName = pool.old ? poolName(this.masked(pool.old.name)) : name;
    if (cause === "labels")
      return oldName === name ? `Changing the labels of ${name}` : `Renaming ${oldName} to ${name}`;
    if (pool.mayRemain) return `Changing the files of ${name}`;
    if (!pool.old) return `${pool.isRemoved ? "Removing" : "Adding"} ${name}`;
    const [old, now] = [this.taintsOf(pool.old), this.taintsOf(pool.pool)];
    const [added, removed] = [now.filter((each) => !old.includes(each)), old.filter((each) => !now.includes(each))];
    if (added.length > 0 && removed.length === 0) return `Tainting ${name} with ${allOf(added)}`;
    if (added.length === 0 && removed.length > 0) return `Taking ${allOf(removed)} off ${name}`;
    return `Changing the taints of ${name}${added.length > 0 ? ` to ${allOf(now)}` : ""}`;
  }

  private taintsOf({ taints }: Pool): string[] {
    const shown = taints.map((taint) => ({ ...taint, key: this.masked(taint.key), value: this.masked(taint.value) }));
    return [...new Set(shown.map((taint) => quote(showTaint(taint))))];
  }

  private readonly masked = (text: string | undefined): string | undefined => text && this.mask.data(text);
}

function placesOf({ pool, old, isRemoved }: ChangedPool, cause: Cause): Span[] {
  const had = old?.taints.map(showTaint) ?? [];
  const added = cause === "taints" ? pool.taints.filter((taint) => !had.includes(showTaint(taint))) : [];
  return isRemoved ? [] : [...added.map(({ at }) => at), pool.at];
}
