// A line above each list: how many pools its workloads fit, or how many workloads tolerate its taints.
import { groupBy } from "../base/collections";
import { counted } from "../base/display";
import { lineEnd, lineStart } from "../base/lines";
import { memoizeByIdentity } from "../base/memoize";
import { spanKey, type Span } from "../base/span";
import type { Field, Value } from "../base/value";
import { all, isUndecided, unlessGaps, type Answer } from "../model/gap";
import type { Entry } from "../model/lists/entry";
import type { ListSite } from "../model/lists/list-site";
import { taintsOf, type Pool } from "../model/pools/pool";
import { gapsOfList } from "../model/site";
import { tolerates } from "../model/workloads/toleration";
import { tolerationsOf as ownTolerations, type Workload } from "../model/workloads/workload";
import type { Cluster } from "../placement/cluster";
import { placementAround } from "../project/placement/listed-workloads";
import { inSlices, inTurns } from "../project/slices";
import type { Workspace } from "../project/workspace";
import { effectiveTolerations, listsAround, workloadsAround } from "./entries";
import { isHclFile, levelsAt, opensBlock } from "./outline";

export interface Lens {
  readonly at: Span;
  readonly title: string;
  /** The name of the one workload or pool that it is about. */
  readonly name: string | undefined;
}

/** For each workload or list behind a lens, an answer for each pool. Or for a list of taints, one for each workload. */
type Answers = readonly Answer[];

export async function lensesIn(workspace: Workspace, file: string): Promise<Lens[]> {
  const cluster = await workspace.placements.clusterAround(file);
  if (cluster.pools.length === 0) return [];
  const [allLists, own] = await inTurns(
    () => [listsAround(workspace, file), workloadsAround(workspace, file)] as const,
  );
  const text = workspace.textOf(file);
  const lists = byLine(allLists, ({ holder, entries }) => lensLinesOf(holder, entries, file, text));
  const holders = byLine(own, ({ list, tolerations }) => {
    const entries = tolerations.known.flatMap(({ entry }) => entry ?? []);
    return list ? lensLinesOf(list, entries, file, text) : [];
  });
  const hasTaints = [...lists.values()].flat().some(({ kind }) => kind === "taints");
  const workloads = hasTaints ? (await placementAround(workspace, file)).workloads : [];

  const starts = [...new Set([...lists.keys(), ...holders.keys()])].sort((a, b) => a - b);
  const lenses: Lens[] = [];
  for (const start of starts) {
    const here = lists.get(start)?.filter(({ entries }) => entries.length > 0) ?? [];
    const [byKind, holding] = [groupBy(here, ({ kind }) => kind), holders.get(start)];
    const [taints, tolerations] = [byKind.get("taints"), byKind.get("tolerations")];
    const made = [
      taints && (await ofTaints(taints, cluster, workloads)),
      await (holding ? ofWorkloads(holding, cluster) : tolerations && ofTolerations(tolerations, cluster)),
    ];
    for (const lens of made) if (lens) lenses.push({ ...lens, at: { file, start, end: lineEnd(text, start) } });
  }
  return lenses;
}

/** One line of a shared module may stand for hundreds of workloads, each of which meets hundreds of pools. */
async function answersFor<T>(items: readonly T[], answer: (item: T) => Answers): Promise<Answers[]> {
  const answerSets: Answers[] = [];
  await inSlices(items, (item) => answerSets.push(answer(item)));
  return answerSets;
}

async function ofWorkloads(workloads: readonly Workload[], cluster: Cluster): Promise<Omit<Lens, "at">> {
  const answerSets = await answersFor(workloads, (workload) =>
    cluster.pools
      .map((pool) => cluster.fit(workload, pool))
      .map(({ verdict, gaps }) => unlessGaps(verdict === "fits", gaps)),
  );
  return { title: `fits ${ofPools(answerSets, cluster.pools)}`, name: soleName(workloads) };
}

/** No workload has this list as things are set, so nothing says which pools it would select. */
async function ofTolerations(lists: readonly ListSite[], { pools }: Cluster): Promise<Omit<Lens, "at">> {
  const answerSets = await answersFor(lists, (list) => {
    const tolerations = ownTolerations([list]);
    return pools.map(({ taints, taintGaps }) => {
      const blocking = taints.filter(({ effect, isStartup }) => effect !== "PreferNoSchedule" && !isStartup);
      return all([...blocking.map((taint) => tolerates(tolerations, taint)), unlessGaps(true, taintGaps)]);
    });
  });
  return { title: `tolerates ${ofPools(answerSets, pools)}`, name: undefined };
}

const poolsByList = memoizeByIdentity(({ pools }: Cluster) =>
  groupBy(
    pools.flatMap((pool) =>
      [...new Set(pool.lists.map(({ origin }) => spanKey(origin.span)))].map((key) => ({ key, pool })),
    ),
    ({ key }) => key,
  ),
);

async function ofTaints(
  lists: readonly ListSite[],
  cluster: Cluster,
  workloads: readonly Workload[],
): Promise<Omit<Lens, "at">> {
  const poolsWith = ({ holder }: ListSite): Pool[] =>
    poolsByList(cluster)
      .get(spanKey(holder.origin.span))
      ?.map(({ pool }) => pool) ?? [];
  const answerSets = await answersFor(lists, (list) => {
    const [taints, [pool]] = [taintsOf(list), poolsWith(list)];
    // A template's list may be longer in another branch, but its pool has the values in force.
    const gaps = pool?.taintGaps.length === 0 ? [] : gapsOfList(list);
    return workloads.map((workload) => {
      const tolerations = effectiveTolerations(workload, pool, cluster);
      return all([...taints.map((taint) => tolerates(tolerations, taint)), unlessGaps(true, gaps)]);
    });
  });
  const count = sureCount(answerSets);
  const title = `tolerated by ${count} workload${count === "1" ? "" : "s"}${unknownSuffix(answerSets)}`;
  return { title, name: soleName(lists.flatMap(poolsWith)) };
}

function ofPools(answerSets: readonly Answers[], pools: readonly Pool[]): string {
  return `${sureCount(answerSets)} of ${counted(pools.length, "pool")}${unknownSuffix(answerSets)}`;
}

/** Such as "2", or "1 to 3" where one text makes several lists whose counts differ. */
function sureCount(answerSets: readonly Answers[]): string {
  const counts = answerSets.map((answers) => answers.filter((answer) => answer === true).length);
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  return least === most ? String(most) : `${least} to ${most}`;
}

function unknownSuffix(answerSets: readonly Answers[]): string {
  const counts = answerSets.map((answers) => answers.filter(isUndecided).length);
  const most = Math.max(...counts);
  return most === 0 ? "" : `, ${Math.min(...counts) < most ? "up to " : ""}${most} unknown`;
}

function soleName(objects: readonly (Pool | Workload)[]): string | undefined {
  const [name, ...others] = new Set(objects.map((object) => object.name));
  return others.length === 0 ? name : undefined;
}

function byLine<Item>(items: readonly Item[], linesOf: (item: Item) => readonly number[]): Map<number, Item[]> {
  const pairs = items.flatMap((item) => linesOf(item).map((line) => ({ line, item })));
  return new Map([...groupBy(pairs, ({ line }) => line)].map(([line, group]) => [line, group.map(({ item }) => item)]));
}

/** The starts of the lines of a file that name a list: where it lands, and where its entries are written. */
function lensLinesOf({ origin, value }: Field, entries: readonly Entry[], file: string, text: string): number[] {
  const isBroughtIn = ({ origin: { span, trail = [] } }: Value): boolean => span.file === file && trail.length > 0;
  const brought = entries.map(({ written }) => written).filter(isBroughtIn);
  const offsets = [
    ...(origin.span.file === file ? [origin.span.start] : []),
    ...(value.kind === "list" && entries.length === 0 && isBroughtIn(value) ? [value.origin.span.start] : []),
    ...brought.flatMap(({ origin }) => collectionAround(origin.span, text) ?? []),
  ];
  return [...new Set(offsets.map((offset) => lineStart(text, offset)))];
}

function collectionAround({ file, start }: Span, text: string): number | undefined {
  const level = levelsAt(text, start, isHclFile(file)).find(({ sign }) => sign !== "-" && sign !== "(");
  return level && !opensBlock(text, level) ? level.offset : undefined;
}
