// Makes the answer for one workload, or for like live pods, in one cluster.
import { uniqueBy } from "../../base/collections";
import { memoizeByIdentity } from "../../base/memoize";
import { allSecrets, type Secrets } from "../../base/secrets";
import { spanKey, type Span } from "../../base/span";
import { isGap } from "../../model/gap";
import { isLasting, showTaint, type Pool, type Taint } from "../../model/pools/pool";
import type { Workload } from "../../model/workloads/workload";
import type { Cluster } from "../../placement/cluster";
import { topControllerOf } from "../../placement/names";
import { labelAmong, showRequirement, verdictsOf, type PoolVerdict } from "../../placement/pool-verdicts";
import { nodeNameOf } from "../../placement/selection";
import type { Advice, LivePod, Outcome, PoolAnswer, Subject, Why } from "../../placement/why";
import { advise, type Step } from "../../rules/advice/advise";
import { nodeStateOf } from "../../rules/advice/node-states";
import { maskOf, type Mask } from "../mask";
import { spansOf } from "../placement/listed-workloads";
import { byName } from "../placement/make-grids";
import { Presenter } from "../placement/presenter";
import { shownNameOf } from "../placement/shown-names";
import { secretsOfCluster, secretsOfObjects } from "../secrets";

/** A workload, with the maker for the scope that it was found in. */
export interface Found<Place> {
  readonly workload: Workload;
  readonly maker: AnswerMaker<Place>;
  /** All that the scope has. */
  readonly pools: readonly Pool[];
}

export interface Case<Place> {
  readonly cluster: Cluster;
  readonly isAssigned: boolean;
  /** As the rules take it for this workload. */
  readonly isComplete: boolean;
  /** At least one of the two is there. */
  readonly declared?: Found<Place>;
  readonly pods: readonly Workload[];
  /** Picks the pools that the advice is to be about. */
  readonly isAim?: (pool: Pool) => boolean;
}

const NEAREST_FIRST: readonly PoolVerdict["verdict"][] = ["fits", "blocked", "unknown", "not-selected"];

const DEPLOY: Step = {
  kind: "deploy",
  message:
    "As the files have it now, it can run. Deploy them, and delete the pod if its controller does not replace it.",
};

export class AnswerMaker<Place> extends Presenter<Place> {
  private readonly secretsOf = memoizeByIdentity((cluster: Cluster) => secretsOfCluster(cluster, this.scope));
  private readonly maskOfObject = memoizeByIdentity((object: Pool | Workload) => this.maskFor(object));
  private readonly marksIn = memoizeByIdentity(({ pools }: Cluster) => this.marksOf(pools.toSorted(byName)));
  readonly nameOf = memoizeByIdentity((cluster: Cluster) => shownNameOf(cluster, this.scope));

  /** `found` is the first of the pods, else the workload. */
  answer(found: Found<Place>, { cluster, isAssigned, isComplete, declared, pods, isAim }: Case<Place>): Why<Place> {
    const [{ workload: judged }, editor] = [found, declared ?? found];
    const isBound = pods.length > 0 && judged.nodeName !== undefined;
    const all = isBound ? [] : verdictsOf(judged, cluster).sort(nearestFirst);
    // Beside live nodes, a live pod's answer has only those pools of the files that it may be waiting for.
    const lacksNodes = decidingAmong(all) === all;
    const isTold = ({ pool, verdict }: PoolVerdict): boolean =>
      !!pool.isLive || (lacksNodes && verdict !== "not-selected");
    const verdicts = pods.length > 0 && !isAim && cluster.pools.some(({ isLive }) => isLive) ? all.filter(isTold) : all;
    const mask = maskOf(
      allSecrets([
        this.secretsOf(cluster),
        secretsOfObjects([judged], this.scope),
        declared?.maker.secrets(declared.workload),
      ]),
    );
    const deciding = isAim ? verdicts.filter(({ pool }) => isAim(pool)) : decidingAmong(verdicts);
    const steps = isBound ? [] : stepsFor(judged, declared?.workload ?? judged, cluster, deciding, !!isAim);
    const onNodes = verdicts.filter(({ nodes }) => nodes.length > 0);
    const allNodes = cluster.pools.reduce((sum, pool) => sum + (pool.nodes?.length ?? (nodeNameOf(pool) ? 1 : 0)), 0);
    return {
      root: editor.maker.root,
      clusters: [this.nameOf(cluster) ?? []].flat(),
      isAssigned,
      isComplete,
      workload: declared?.maker.subject(declared.workload),
      pods: pods.map((pod) => this.pod(pod, mask)),
      outcome: isBound
        ? "bound"
        : outcomeOf(pods.length > 0 && allNodes > 0 ? onNodes : decidingAmong(verdicts), cluster),
      pools: verdicts.map((verdict) => this.pool(verdict, judged, cluster, editor)),
      untriedNodes: isBound ? 0 : onNodes.reduce((rest, { nodes }) => rest - nodes.length, allNodes),
      advice: steps.map((step) => (step.kind === "restore" ? this : editor.maker).advice(step, editor.workload, mask)),
    };
  }

  /** As its row in the grid has it. */
  subject(workload: Workload): Subject<Place> {
    const { name, namespace, variant } = this.namesOf(workload);
    return { ...this.heading(workload, name, this.spanOf(workload)), namespace, variant };
  }

  namesOf(workload: Workload): Record<"name" | "namespace" | "variant", string | undefined> {
    const [name, namespace, variant] = [workload.name, workload.namespace, workload.variant].map(
      this.maskOfObject(workload),
    );
    return { name, namespace, variant };
  }

  spanOf(object: Workload | Pool): Span | undefined {
    return this.shown(object.at, ...(object.kind === "pool" ? object.taints.map(({ at }) => at) : spansOf(object)));
  }

  poolNameOf(pool: Pool): string | undefined {
    return this.maskOfObject(pool)(pool.name);
  }

  private secrets(workload: Workload): Secrets {
    return secretsOfObjects([workload], this.scope);
  }

  private pod(pod: Workload, mask: Mask): LivePod<Place> {
    const [node, said] = [pod.nodeName?.name, pod.live?.schedulerMessage];
    const top = topControllerOf(pod);
    return {
      ...this.subject(pod),
      controller: top && { kind: top.resourceKind, name: top.name && mask.data(top.name) },
      node: node === undefined || isGap(node) ? undefined : mask.data(node),
      schedulerMessage: said && mask.data(said),
    };
  }

  private pool(
    { pool, nodes, verdict, unmet, blockers, gaps }: PoolVerdict,
    workload: Workload,
    cluster: Cluster,
    editor: Found<Place>,
  ): PoolAnswer<Place> {
    const [masked, own] = [this.maskOfObject(pool), this.spanOf(workload)];
    const at = this.spanOf(nodes[0] ?? pool);
    const placed = gaps.map((gap) => ({ gap, span: this.spanOfGap(gap, pool, own) }));
    return {
      ...this.heading(pool, masked(pool.name), at),
      variant: this.variant(this.marksIn(cluster).get(pool) ?? [], masked),
      nodes: nodes.map(({ name }) => masked(name) ?? ""),
      verdict,
      unmet: unmet.map((each) => {
        const found = labelAmong(each.key, nodes.length > 0 ? nodes : [pool]);
        const requirement = this.maskOfObject(workload)(showRequirement(each)) ?? "";
        return { requirement, found: found && masked(showRequirement(found)), at: this.visible(each.at.span, own) };
      }),
      blockers: blockers.map((taint) => ({
        ...this.taint(taint, masked, at),
        state: nodeStateOf(taint)?.state,
        declaredAt: editor.maker.visible(declarationOf(taint, pool, [cluster.pools, editor.pools])),
      })),
      gaps: uniqueBy(placed, ({ gap, span }) => gap.reason + (span ? spanKey(span) : "")).map(({ gap, span }) =>
        this.gap(gap, span),
      ),
    };
  }

  private advice(
    { kind, message, isAlternative, at, tolerations = [], changes = [] }: Step,
    workload: Workload,
    mask: Mask,
  ): Advice<Place> {
    const isEditable = ({ file, text }: (typeof changes)[number]): boolean =>
      this.scope.canShow(file) &&
      !this.scope.isHidden(file) &&
      !this.workspace.isVendored(file) &&
      mask.secretsIn(text).length === 0;
    const isOnCopy = workload.live !== undefined && kind !== "restore";
    // To edit what kubectl has printed changes nothing.
    const edits = !isOnCopy && changes.every(isEditable) ? changes : [];
    const span = at && { file: at.file, start: at.start, end: at.end };
    return {
      kind,
      message: mask.prose(message),
      isAlternative: isAlternative ?? false,
      at:
        isOnCopy && kind === "tolerate"
          ? undefined
          : this.visible(span, kind === "restore" ? undefined : this.spanOf(workload)),
      tolerations: tolerations.map((each) =>
        Object.fromEntries(Object.entries(each).map(([name, text]) => [name, mask.data(text)])),
      ),
      edits: edits.map(({ file, start, end, text }) => ({ at: this.placeOf({ file, start, end }), text })),
    };
  }

  private visible(...choices: readonly (Span | undefined)[]): Place | undefined {
    return this.place(...choices.filter((span) => span && !this.scope.isHidden(span.file)));
  }
}

/** Where the files give a live pool's taint, if that is one place in the nearest of these `choices` that has any. */
function declarationOf(taint: Taint, live: Pool, choices: readonly (readonly Pool[])[]): Span | undefined {
  if (!live.isLive || !isLasting(taint)) return undefined;
  const written = choices.map((pools) => pools.filter(({ isLive }) => !isLive));
  const spans = [...written.map((pools) => pools.filter(({ name }) => name === live.name)), ...written].map((pools) =>
    pools.flatMap(({ taints }) => taints.filter((each) => showTaint(each) === showTaint(taint)).map(({ at }) => at)),
  );
  const [first, other] = uniqueBy(spans.find(({ length }) => length > 0) ?? [], spanKey);
  return other ? undefined : first;
}

function nearestFirst(a: PoolVerdict, b: PoolVerdict): number {
  return (
    NEAREST_FIRST.indexOf(a.verdict) - NEAREST_FIRST.indexOf(b.verdict) ||
    a.unmet.length - b.unmet.length ||
    byName(a.pool, b.pool)
  );
}

/** Live nodes are facts. The pools of the files count beside them only if it selects no node. */
function decidingAmong(verdicts: readonly PoolVerdict[]): readonly PoolVerdict[] {
  const live = verdicts.filter(({ pool }) => pool.isLive);
  return live.some(({ verdict }) => verdict !== "not-selected") ? live : verdicts;
}

function outcomeOf(verdicts: readonly PoolVerdict[], { pools }: Cluster): Outcome {
  if (verdicts.some(({ verdict }) => verdict === "fits")) return "fits";
  return pools.length === 0 || verdicts.some(({ verdict }) => verdict === "unknown") ? "unknown" : "no-fit";
}

/** For a live pod the advice is about its workload as the files have it now, since that is what can be edited. */
function stepsFor(
  judged: Workload,
  declared: Workload,
  cluster: Cluster,
  deciding: readonly PoolVerdict[],
  isAimed: boolean,
): Step[] {
  const own = advise(judged, cluster, deciding, isAimed);
  if (declared === judged || own.every(({ kind }) => kind === "restore")) return own;
  // A release's values show only a part of its pods.
  if (declared.unknownReceiver ?? declared.unread)
    return advise(
      { ...judged, list: declared.list, at: declared.at, tolerate: (added) => declared.tolerate(added) },
      cluster,
      deciding,
      isAimed,
    );
  const isPinned = judged.live?.owner?.resourceKind === "DaemonSet";
  const tried = new Set(deciding.map(({ pool }) => pool));
  const all = verdictsOf(declared, cluster).sort(nearestFirst);
  const verdicts = isPinned || isAimed ? all.filter(({ pool }) => tried.has(pool)) : decidingAmong(all);
  if (verdicts.some(({ verdict }) => verdict === "fits")) return [{ ...DEPLOY, at: declared.at }];
  const steps = advise(declared, cluster, verdicts, isAimed || isPinned);
  return steps.length > 0 ? steps : own;
}
