// A line above each list: how many pools its workloads fit, or how many workloads tolerate its taints.
import { getOrSet, groupBy, groupsOf } from "../base/collections";
import { counted } from "../base/display";
import { lineEnd, lineStart } from "../base/lines";
import { memoizeByIdentity } from "../base/memoize";
import { spanKey, type Span } from "../base/span";
import type { Field, Value } from "../base/value";
import { concernJudgeFor } from "../lint/concerns";
import { all, isUndecided, unlessGaps, type Answer } from "../model/gap";
import type { Entry } from "../model/lists/entry";
import type { ListSite } from "../model/lists/list-site";
import { taintsOf, type Pool } from "../model/pools/pool";
import { provenanceOf } from "../model/provenance";
import { gapsOfList } from "../model/site";
import { tolerates } from "../model/workloads/toleration";
import { tolerationsOf as ownTolerations, type Workload } from "../model/workloads/workload";
import type { Cluster } from "../placement/cluster";
import { Fleet } from "../placement/clusters/fleet";
import { byCluster } from "../project/placement/by-cluster";
import { placementAround } from "../project/placement/listed-workloads";
import type { Placement } from "../project/placement/placements";
import { inSlices, inTurns } from "../project/slices";
import type { Workspace } from "../project/workspace";
import { Destinations, nameIn, whereIn, type Where } from "./destinations";
import { effectiveTolerations, entriesIn, listsAround, workloadsAround } from "./entries";
import { isHclFile, levelsAt, opensBlock } from "./outline";

export interface Lens {
  readonly at: Span;
  readonly title: string;
  /** The name of the one workload or pool that it is about. */
  readonly name: string | undefined;
  /** The first cluster that it is about, if the scope has several. */
  readonly cluster?: string;
  /** It is about workloads, of which one can ask why. */
  readonly isOfWorkloads?: boolean;
}

/** What a lens says of one cluster, such as "2 of 5 pools". */
interface Count {
  readonly cluster: Cluster;
  readonly text: string;
  readonly unknown: string;
}

/** A line has room for the counts of this many groups of clusters. */
const MOST_COUNTS = 3;

/** For each workload or list behind a lens, an answer for each pool. Or for a list of taints, one for each workload. */
type Answers = readonly Answer[];

export async function lensesIn(workspace: Workspace, file: string): Promise<Lens[]> {
  const fleet = await workspace.placements.fleetAround(file);
  if (fleet.whole.pools.length === 0) return [];
  const [allLists, own] = await inTurns(
    () => [listsAround(workspace, file), workloadsAround(workspace, file)] as const,
  );
  const text = workspace.textOf(file);
  const lists = byLine(allLists, ({ holder, entries }) => lensLinesOf(holder, entries, file, text));
  const [judge, { root }] = [concernJudgeFor(workspace), fleet.evidence];
  // A workload with no list has a lens only if a rule reports it.
  const needsAttention = (workload: Workload): boolean =>
    fleet.assign(provenanceOf(workload)).clusters.some((cluster) => {
      const { isStranded, missedPools } = judge(workload, { root, cluster, fleet, workloads: own }, cluster.pools);
      return isStranded || missedPools.length > 0;
    });
  const listless = await inTurns(
    () => new Set(own.filter((each) => !each.list && each.at.file === file && needsAttention(each))),
  );
  const holders = byLine(own, (workload) => {
    const { list, tolerations, at } = workload;
    const entries = tolerations.known.flatMap(({ entry }) => entry ?? []);
    if (list) return lensLinesOf(list, entries, file, text);
    return listless.has(workload) ? [lineStart(text, at.start)] : [];
  });
  const hasTaints = [...lists.values()].flat().some(({ kind }) => kind === "taints");
  const deployed = hasTaints ? byCluster(await placementAround(workspace, file)) : [];
  const destinations = new Destinations(workspace, deployed[0]?.fleet ?? fleet, [file]);
  const [where, nameOf] = [whereIn(fleet, workspace), nameIn(fleet, workspace)];
  const starts = [...new Set([...lists.keys(), ...holders.keys()])].sort((a, b) => a - b);
  const lenses: Lens[] = [];
  for (const start of starts) {
    const here = lists.get(start)?.filter(({ entries }) => entries.length > 0) ?? [];
    const [byKind, holding] = [groupBy(here, ({ kind }) => kind), holders.get(start)];
    const [taints, tolerations] = [byKind.get("taints"), byKind.get("tolerations")];
    const at = { file, start, end: lineEnd(text, start) };
    const add = (verb: string, counts: readonly Count[], name?: string, isOfWorkloads?: boolean): void => {
      const cluster = counts[0] && fleet.clusters().length > 1 ? nameOf(counts[0].cluster) : undefined;
      if (counts.length > 0)
        lenses.push({ at, title: `${verb} ${titleOf(counts, where)}`, name, cluster, isOfWorkloads });
    };
    if (taints) {
      const pools = taints.flatMap((list) => poolsWith(list, fleet.whole));
      add("tolerated by", await ofTaints(taints, deployed, destinations), soleName(pools));
    }
    if (holding) add("fits", await ofWorkloads(holding, fleet), soleName(holding), true);
    else if (tolerations) add("tolerates", await ofTolerations(tolerations, destinations));
  }
  return lenses;
}

/** Clusters with the same count share it. */
function titleOf(counts: readonly Count[], where: Where): string {
  const groups = groupsOf(counts, ({ text, unknown }) => text + unknown);
  const whereAre = (group: readonly Count[]): string => where(group.map(({ cluster }) => cluster));
  const shown = groups.slice(0, MOST_COUNTS).map((group) => group[0].text + whereAre(group) + group[0].unknown);
  const rest = groups.slice(MOST_COUNTS).flat();
  return [...shown, ...(rest.length > 0 ? [`more${whereAre(rest)}`] : [])].join(" \u00b7 ");
}

/** The answers for each cluster. One line of a shared module may stand for hundreds of workloads, each of which meets hundreds of pools. */
async function answersFor<T>(
  items: readonly T[],
  clustersOf: (item: T) => Iterable<Cluster>,
  answer: (item: T, cluster: Cluster) => Answers,
): Promise<[Cluster, Answers[]][]> {
  const answerSets = new Map<Cluster, Answers[]>();
  const pairs = await inTurns(() =>
    items.flatMap((item) => [...clustersOf(item)].map((cluster) => ({ item, cluster }))),
  );
  await inSlices(pairs, ({ item, cluster }) => getOrSet(answerSets, cluster, () => []).push(answer(item, cluster)));
  return [...answerSets].sort(([a], [b]) => ((a.name ?? "") < (b.name ?? "") ? -1 : 1));
}

async function ofWorkloads(workloads: readonly Workload[], fleet: Fleet): Promise<Count[]> {
  const clustersOf = (workload: Workload): readonly Cluster[] => fleet.assign(provenanceOf(workload)).clusters;
  const answers = await answersFor(workloads, clustersOf, (workload, cluster) =>
    cluster.pools
      .map((pool) => cluster.fit(workload, pool))
      .map(({ verdict, gaps }) => unlessGaps(verdict === "fits", gaps)),
  );
  return answers.map(ofPools);
}

/** No workload has this list as things are set, so nothing says which pools it would select. */
async function ofTolerations(lists: readonly ListSite[], destinations: Destinations): Promise<Count[]> {
  const clustersOf = (list: ListSite): Set<Cluster> => destinations.ofAll(entriesIn([list]));
  const answers = await answersFor(lists, clustersOf, (list, { pools }) => {
    const tolerations = ownTolerations([list]);
    return pools.map(({ taints, taintGaps }) => {
      const blocking = taints.filter(({ effect, isStartup }) => effect !== "PreferNoSchedule" && !isStartup);
      return all([...blocking.map((taint) => tolerates(tolerations, taint)), unlessGaps(true, taintGaps)]);
    });
  });
  return answers.map(ofPools);
}

const poolsByList = memoizeByIdentity(({ pools }: Cluster) =>
  groupBy(
    pools.flatMap((pool) =>
      [...new Set(pool.lists.map(({ origin }) => spanKey(origin.span)))].map((key) => ({ key, pool })),
    ),
    ({ key }) => key,
  ),
);

function poolsWith({ holder }: ListSite, cluster: Cluster): Pool[] {
  const found = poolsByList(cluster).get(spanKey(holder.origin.span)) ?? [];
  return found.map(({ pool }) => pool);
}

async function ofTaints(
  lists: readonly ListSite[],
  deployed: readonly Placement[],
  destinations: Destinations,
): Promise<Count[]> {
  const workloadsIn = new Map(deployed.map(({ cluster, workloads }) => [cluster, workloads]));
  const clustersOf = (list: ListSite): Set<Cluster> => destinations.ofAll(entriesIn([list]));
  const answers = await answersFor(lists, clustersOf, (list, cluster) => {
    const [taints, [pool]] = [taintsOf(list), poolsWith(list, cluster)];
    // A template's list may be longer in another branch, but its pool has the values in force.
    const gaps = pool?.taintGaps.length === 0 ? [] : gapsOfList(list);
    return (workloadsIn.get(cluster) ?? []).map((workload) => {
      const tolerations = effectiveTolerations(workload, pool, cluster);
      return all([...taints.map((taint) => tolerates(tolerations, taint)), unlessGaps(true, gaps)]);
    });
  });
  return answers.map(([cluster, answerSets]) => {
    const count = sureCount(answerSets);
    return { cluster, text: `${count} workload${count === "1" ? "" : "s"}`, unknown: unknownSuffix(answerSets) };
  });
}

function ofPools([cluster, answerSets]: readonly [Cluster, readonly Answers[]]): Count {
  const { length } = cluster.pools;
  const text = length === 0 ? "no known pool" : `${sureCount(answerSets)} of ${counted(length, "pool")}`;
  return { cluster, text, unknown: unknownSuffix(answerSets) };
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
