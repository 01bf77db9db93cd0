// Makes the grid of workloads by pools, with its secrets masked and only places that can be shown.
import { spanKey, type Span } from "../../base/span";
import type { Gap } from "../../model/gap";
import type { Pool } from "../../model/pools/pool";
import { provenanceOf } from "../../model/provenance";
import { matches } from "../../model/workloads/toleration";
import type { Workload } from "../../model/workloads/workload";
import type { Fit } from "../../placement/cluster";
import { comparisonsOf } from "../../placement/comparison";
import {
  NO_CONCERNS,
  type Cell,
  type Column,
  type Concerns,
  type Grid,
  type GridGap,
  type Row,
} from "../../placement/grid";
import type { Mark } from "../../placement/pool-variants";
import { selects } from "../../placement/selection";
import { inSlices, type OnProgress } from "../slices";
import type { Workspace } from "../workspace";
import { byCluster, type ClusterPlacement } from "./by-cluster";
import { byHost } from "./fleets";
import { placementIn, spansOf } from "./listed-workloads";
import { Presenter } from "./presenter";
import { shownNameOf } from "./shown-names";
import { Tally } from "./tally";

/** Runs the rules, which this layer does not. `pools` are the cluster's, in the order to count them in. */
export type ConcernJudge = (
  workload: Workload,
  placement: Pick<ClusterPlacement, "root" | "cluster" | "fleet" | "workloads">,
  pools: readonly Pool[],
) => Concerns;

/**
 * For each cluster in the scopes of these files, their workloads that go to it against its pools. Where files can change meanwhile, run it
 * in `retryOnChange`.
 */
export async function makeGrids<Place>(
  workspace: Workspace,
  files: readonly string[],
  placeOf: (span: Span) => Place,
  onProgress?: OnProgress,
  { tally, judge = () => NO_CONCERNS }: { readonly tally?: Tally; readonly judge?: ConcernJudge } = {},
): Promise<Grid<Place>[]> {
  const grids: Grid<Place>[] = [];
  for (const { host, own } of byHost(files, workspace.scopes)) {
    const placement = await placementIn(workspace, host, own, onProgress);
    tally?.addFleet(placement.fleet);
    tally?.addComparisons(comparisonsOf(placement.workloads, placement.fleet));
    const atTheEnd = (): void => onProgress?.(files.length, files.length);
    for (const deployed of byCluster(placement))
      grids.push(await new GridMaker(workspace, deployed, placeOf, judge).grid(atTheEnd));
  }
  return grids.sort((a, b) => inOrder(a.root, b.root) || inOrder(a.cluster ?? "", b.cluster ?? ""));
}

class GridMaker<Place> extends Presenter<Place> {
  private readonly gaps: GridGap<Place>[] = [];
  private readonly gapIndexes = new Map<string, number>();

  constructor(
    workspace: Workspace,
    private readonly placement: ClusterPlacement,
    placeOf: (span: Span) => Place,
    private readonly judge: ConcernJudge,
  ) {
    super(workspace, placement.root, placeOf);
  }

  async grid(onProgress: OnProgress): Promise<Grid<Place>> {
    const pools = this.placement.cluster.pools.toSorted(byName);
    const variants = this.marksOf(pools);
    const [columns, rows] = [pools.map((pool) => this.column(pool, variants.get(pool))), new Array<Row<Place>>()];
    await inSlices(this.placement.workloads.toSorted(byName), (each) => rows.push(this.row(each, pools)), onProgress);
    const { root, cluster } = this.placement;
    return { root, cluster: shownNameOf(cluster, this.scope), pools: columns, workloads: rows, gaps: this.gaps };
  }

  private column(pool: Pool, marks: readonly Mark[] = []): Column<Place> {
    const at = this.shown(pool.at, ...pool.taints.map((taint) => taint.at));
    const masked = this.maskFor(pool);
    const taints = pool.taints.map((taint) => this.taint(taint, masked, at));
    const variant = this.variant(marks, masked);
    return { ...this.heading(pool, masked(pool.name), at), variant, taints, hasOtherTaints: pool.taintGaps.length > 0 };
  }

  private row(workload: Workload, pools: readonly Pool[]): Row<Place> {
    const at = this.shown(workload.at, ...spansOf(workload));
    const cells = pools.map((pool): Cell<Place> => {
      const fit = this.placement.cluster.fit(workload, pool);
      const blockers = fit.verdict === "blocked" ? fit.blockers.map((taint) => pool.taints.indexOf(taint)) : [];
      const cause = this.place(this.decidingPlace(fit, workload, pool), blockers.length > 0 ? pool.at : at);
      const gaps = fit.gaps.map((gap) => this.indexOfGap(gap, pool, at));
      return { verdict: fit.verdict, blockers, gaps: [...new Set(gaps)], at: cause };
    });
    const masked = this.maskFor(workload);
    const [name, namespace, variant] = [workload.name, workload.namespace, workload.variant].map(masked);
    const { isCertain: isAssigned } = this.placement.fleet.assign(provenanceOf(workload));
    const concerns = this.judge(workload, this.placement, pools);
    return { ...this.heading(workload, name, at), namespace, variant, isAssigned, ...concerns, cells };
  }

  /** Adds the gap to the grid's list if it is new. */
  private indexOfGap(gap: Gap, pool: Pool, row: Span | undefined): number {
    const at = this.spanOfGap(gap, pool, row);
    const key = `${gap.reason} ${at ? spanKey(at) : ""}`;
    const index = this.gapIndexes.get(key) ?? this.gaps.length;
    this.gapIndexes.set(key, index);
    this.gaps[index] ??= this.gap(gap, at);
    return index;
  }

  private decidingPlace({ verdict, blockers }: Fit, workload: Workload, pool: Pool): Span | undefined {
    const { alternatives, tolerations } = this.placement.cluster.admit(workload);
    switch (verdict) {
      case "blocked":
        return blockers[0]?.at;
      case "not-selected": {
        const wanted = alternatives.flatMap(({ known }) => known);
        const unmet = wanted.find((each) => selects([{ known: [each], gaps: [] }], pool) === false);
        return (unmet ?? workload.nodeName)?.at.span;
      }
      case "fits":
        return tolerations.known.find((each) => each.at && pool.taints.some((taint) => matches(each, taint) === true))
          ?.at;
      case "unknown":
        return undefined;
    }
  }
}

/** Pools of one name are alternatives, and belong side by side. What has no name comes last. */
export function byName(a: Pool | Workload, b: Pool | Workload): number {
  return (
    Number(a.name === undefined) - Number(b.name === undefined) ||
    inOrder(a.name ?? "", b.name ?? "") ||
    inOrder(a.at.file, b.at.file) ||
    a.at.start - b.at.start
  );
}

/** Made at first use, since it loads megabytes of locale data. */
let collator: Intl.Collator | undefined;

export function inOrder(a: string, b: string): number {
  return (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b);
}
