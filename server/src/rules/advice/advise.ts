// The smallest change that gets a workload a pool: what `taintlint why` ends with.
import { groupsOf, uniqueBy } from "../../base/collections";
import { either, quote } from "../../base/display";
import { combine } from "../../base/edit";
import type { Span, TextChange } from "../../base/span";
import { nearest } from "../../base/spelling";
import { isSystemKey } from "../../catalog/add-ons";
import { isLasting, nodesOf, showTaint, type Pool, type Taint } from "../../model/pools/pool";
import { isVirtual } from "../../model/pools/virtual";
import type { Requirement } from "../../model/requirement";
import { addOnOf } from "../../model/workloads/add-on";
import { tolerationFor } from "../../model/workloads/toleration";
import { NODE_NAME, type Workload } from "../../model/workloads/workload";
import { isDaemon } from "../../placement/admission";
import type { Cluster } from "../../placement/cluster";
import { nearMissesOf } from "../../placement/mismatch";
import { labelAmong, mayMeet, showRequirement, type PoolVerdict } from "../../placement/pool-verdicts";
import { tyingIndexOf } from "../../placement/selection";
import type { AdviceKind } from "../../placement/why";
import { someOf } from "../../placement/why-words";
import { correctionsOf, titleOf } from "../placement/near-miss-toleration";
import { allOf, capital, taintList } from "../shared/wording";
import { nodeStateOf } from "./node-states";

/** An `Advice` before its secrets are masked. */
export interface Step {
  readonly kind: AdviceKind;
  readonly message: string;
  readonly isAlternative?: boolean;
  readonly at?: Span;
  readonly tolerations?: readonly Readonly<Record<string, string>>[];
  readonly changes?: readonly TextChange[];
}

/** `verdicts` are those of the pools that it is to run on. If `isAimed`, the user has chosen them. */
export function advise(
  workload: Workload,
  cluster: Cluster,
  verdicts: readonly PoolVerdict[],
  isAimed: boolean,
): Step[] {
  const adviser = new Adviser(workload, cluster);
  const selected = verdicts.filter(({ verdict }) => verdict !== "not-selected");
  if (selected.length === 0) return adviser.selecting(verdicts, isAimed);
  const barred = selected.filter(({ blockers }) => blockers.length > 0);
  if (isDaemon(workload) && !isAimed) {
    // It is meant for every node that it selects.
    const missed = barred.filter(({ pool, blockers }) => blockers.some(isLasting) && !isVirtual(pool));
    const hasSome = selected.some(({ verdict }) => verdict === "fits");
    if (missed.length > 0) return adviser.tolerating(missed, hasSome ? " too" : "");
  }
  if (selected.some(({ verdict }) => verdict === "fits")) return [];
  // Where another pool may take it, it should not be sent to one that it has not asked for.
  const choices = barred.length === selected.length ? barred : barred.filter(({ pool }) => adviser.asksFor(pool));
  const [best, ...others] = choices.toSorted((a, b) => adviser.costOf(a) - adviser.costOf(b));
  if (!best) return [];
  if (best.blockers.some(isLasting)) return [...adviser.tolerating([best]), ...restoring([best])];
  const other = others.find(({ blockers }) => blockers.every((taint) => isLasting(taint) && !isReserved(taint)));
  const instead = (other ? adviser.tolerating([other]) : []).map((step) => ({ ...step, isAlternative: true }));
  return [...restoring(choices.filter(({ blockers }) => !blockers.some(isLasting))), ...instead];
}

class Adviser {
  private readonly nearMisses;

  constructor(
    private readonly workload: Workload,
    private readonly cluster: Cluster,
  ) {
    this.nearMisses = nearMissesOf(workload, cluster).flatMap(({ entry, candidates }) =>
      candidates.map((candidate) => ({ entry, candidate, taint: showTaint(candidate.taint) })),
    );
  }

  asksFor(pool: Pool): boolean {
    return this.cluster.admit(this.workload).alternatives.some((term) => tyingIndexOf(term, [pool]) >= 0);
  }

  /** Least for a pool that needs no edit, then for one whose taint the author has nearly written. */
  costOf({ verdict, blockers }: PoolVerdict): number {
    const lasting = blockers.filter(isLasting);
    const costs = lasting.map((taint): number =>
      this.nearMisses.some((each) => each.taint === showTaint(taint)) ? 0.1 : isReserved(taint) ? 100 : 1,
    );
    const isHalfTheWay = lasting.length > 0 && lasting.length < blockers.length;
    return costs.reduce((sum, cost) => sum + cost, 0) + (isHalfTheWay ? 10 : 0) + (verdict === "unknown" ? 20 : 0);
  }

  /** Corrects each entry that nearly matches a taint, and adds one for each other taint. */
  tolerating(pools: readonly PoolVerdict[], also = ""): Step[] {
    const { workload } = this;
    const taints = uniqueBy(pools.flatMap(({ blockers }) => blockers).filter(isLasting), showTaint);
    const addOn = addOnOf(workload);
    if (addOn && !addOn.settings) {
      const message = `${addOn.platform} decides what it tolerates. Add a pool without taints, or take ${taintList(taints)} off ${poolNames(pools)}.`;
      return [{ kind: "untaint", message, at: taints[0]?.at }];
    }
    const near = taints.flatMap((taint) => this.nearMisses.find((each) => each.taint === showTaint(taint)) ?? []);
    const corrected = uniqueBy(near, ({ entry }) => entry);
    const steps = corrected.map(({ entry, candidate }): Step => {
      const corrections = correctionsOf(entry, candidate);
      const reasons = corrections.map(({ reason }) => reason).join(", and ");
      return {
        kind: "correct",
        message: `A toleration nearly matches ${taintList([candidate.taint])}, but ${reasons}. ${titleOf(corrections)}.`,
        at: (corrections[0]?.part?.field?.value ?? entry.written).origin.span,
        changes: combine(corrections.flatMap(({ patches }) => patches))?.changes,
      };
    });
    const rest = taints.filter((taint) => !corrected.some((each) => each.taint === showTaint(taint)));
    if (rest.length === 0) return steps;
    const tolerations = rest.map(tolerationFor);
    const changes = workload.tolerate(tolerations)?.changes;
    const unless = workload.unknownReceiver ? ", unless whatever makes its pods does so" : "";
    const isIntruder = !addOn && !isDaemon(workload) && rest.some(isReserved);
    const warning = isIntruder ? " That pool is kept for the cluster's own pods, so a new one would be better." : "";
    const message = `To run on ${poolNames(pools)}${also}, tolerate ${taintList(rest)}${addOn ? " in its configuration" : unless}.${warning}`;
    const at = changes?.[0] ?? workload.list?.origin.span ?? workload.at;
    return [...steps, { kind: "tolerate", message, at, tolerations, changes }];
  }

  /** For the pool that lacks least. */
  selecting(verdicts: readonly PoolVerdict[], isAimed: boolean): Step[] {
    const { pools } = this.cluster;
    const [best] = verdicts.filter(({ unmet }) => unmet.length > 0).sort((a, b) => a.unmet.length - b.unmet.length);
    const named = this.cluster.admit(this.workload).alternatives.flatMap(({ known }) => known);
    // No verdict is left if it asks for a node that is not there.
    const unmet = best?.unmet ?? (verdicts.length === 0 && pools.length > 0 ? named.filter(isNodeName) : []);
    const hopeless = isAimed ? [] : unmet.filter((each) => !pools.some((pool) => mayMeet([each], pool)));
    if (hopeless.length > 0)
      return hopeless.map((each) => ({ kind: "select", message: noPoolHas(each, pools), at: each.at.span }));
    if (!best) return [];
    const lack = `${poolNames([best])} lacks ${allOf(unmet.map((each) => quote(showRequirement(each))))}`;
    const opening = isAimed ? capital(lack) : `No pool has all that it selects. Nearest, ${lack}`;
    return [{ kind: "select", message: `${opening}. Select less, or label the pool.`, at: unmet[0]?.at.span }];
  }
}

function isNodeName({ key }: Requirement): boolean {
  return key === NODE_NAME;
}

function isReserved({ key }: Taint): boolean {
  return isSystemKey(key);
}

function noPoolHas(wanted: Requirement, pools: readonly Pool[]): string {
  const { key, operator, values } = wanted;
  if (isNodeName(wanted) && operator === "In") return `There is no node ${either(values.map(quote))}.`;
  const found = labelAmong(key, pools);
  const keys = new Set(pools.flatMap(nodesOf).flatMap(({ labels }) => labels.known.map((each) => each.key)));
  const meantKey = found ? undefined : nearest(key, [...keys]);
  const [meantValue] = operator === "In" ? values.flatMap((value) => nearest(value, found?.values ?? []) ?? []) : [];
  const meant = meantKey ?? (meantValue && `${key}=${meantValue}`);
  const others = found ? `The pools have ${quote(showRequirement(found))}. ` : "";
  const way = meant ? `Did you mean ${quote(meant)}?` : `${others}Change the selector, or add a pool that meets it.`;
  return `No pool meets ${quote(showRequirement(wanted))}. ${way}`;
}

/** One step for each state, with the nodes that are in it. */
function restoring(verdicts: readonly PoolVerdict[]): Step[] {
  const pairs = verdicts.flatMap((verdict) => verdict.blockers.map((taint) => ({ verdict, taint })));
  return groupsOf(pairs, ({ taint }) => taint.key).flatMap((group): Step | [] => {
    const [{ taint }] = group;
    const known = nodeStateOf(taint);
    if (!known) return [];
    const own = uniqueBy(group, ({ verdict }) => verdict).map(({ verdict }) => verdict);
    const [name, ...others] = own.flatMap(({ nodes }) => nodes.map((node) => node.name ?? ""));
    const subject =
      name === undefined || others.length === 0
        ? capital(name === undefined ? `each node of ${poolNames(own)}` : `the node ${quote(name)}`)
        : `Each of the nodes ${someOf([name, ...others].map(quote))}`;
    // The command may be pasted into a shell.
    const word = name !== undefined && /^[a-z\d][a-z\d.-]*$/.test(name) ? name : "NODE";
    return { kind: "restore", message: `${subject} ${known.state}. ${known.wayOut(word)}`, at: taint.at };
  });
}

function poolNames(verdicts: readonly PoolVerdict[]): string {
  const pools = uniqueBy(verdicts, ({ pool }) => pool.name ?? pool).map(({ pool }) => pool);
  const names = pools.map(({ name, resourceKind }) => (name === undefined ? `of ${resourceKind}` : quote(name)));
  const noun = pools.every(({ resourceKind }) => resourceKind === "Node") ? "node" : "pool";
  return `the ${noun}${names.length > 1 ? "s" : ""} ${someOf(names)}`;
}
