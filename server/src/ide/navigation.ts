// A taint is the definition of its key, and a toleration a reference to it.
import { uniqueBy } from "../base/collections";
import { spanKey, type Span } from "../base/span";
import { matches, readToleration } from "../model/workloads/toleration";
import { Cluster } from "../placement/cluster";
import { Fleet } from "../placement/clusters/fleet";
import { byCluster } from "../project/placement/by-cluster";
import { placementAround } from "../project/placement/listed-workloads";
import type { Scope } from "../project/scope";
import { inTurns } from "../project/slices";
import type { Workspace } from "../project/workspace";
import { Destinations, reachesAny } from "./destinations";
import {
  effectiveTolerations,
  entriesAt,
  entriesIn,
  keySpanOf,
  listsAround,
  poolTaintOf,
  writtenTaintsOf,
  taintOf,
  type ListEntry,
} from "./entries";
import { filesWhere, inspectAll, mentionsOf, type TextTest } from "./mentions";

/** From a toleration, the taints that it matches, or failing those the ones with its key. From a taint, its equals. */
export async function definitionsAt(workspace: Workspace, point: Span): Promise<Span[]> {
  const found = entriesAt(workspace, point)?.found ?? [];
  if (found.length === 0) return [];
  const fleet = await workspace.placements.fleetAround(point.file);
  const { clusters, entries: loose } = await entriesWithKeysOf(found, "taints", point.file, fleet, workspace);
  const pooled = [...clusters].flatMap(writtenTaintsOf).map(({ taint }) => taint);
  const taints = [...pooled, ...loose.flatMap((each) => taintOf(each) ?? [])];
  const targets = found.flatMap((listEntry) => {
    const [own, toleration] = [taintOf(listEntry), readToleration(listEntry.entry)];
    const sameKey = taints.filter(({ key }) => key !== undefined && key === listEntry.entry.key.text);
    if (own) return [own, ...sameKey.filter(({ value, effect }) => value === own.value && effect === own.effect)];
    const matched = taints.filter((taint) => matches(toleration, taint) === true);
    return matched.length > 0 ? matched : sameKey;
  });
  const spans = targets.map(({ entry, at }) => (entry ? keySpanOf(entry) : at));
  return showableSpans(spans, workspace.scopes.of(point.file));
}

/** From a taint, the tolerations that match it. From a toleration, all with its key. */
export async function referencesAt(workspace: Workspace, point: Span, withDefinitions: boolean): Promise<Span[]> {
  const found = entriesAt(workspace, point)?.found ?? [];
  if (found.length === 0) return [];
  const taints = found.flatMap((listEntry) => taintOf(listEntry) ?? []);
  // An entry for any key does not spell this one, so no search finds it.
  const placement = taints.length > 0 ? await placementAround(workspace, point.file) : undefined;
  const fleet = placement?.fleet ?? (await workspace.placements.fleetAround(point.file));
  const { clusters, entries: written } = await entriesWithKeysOf(found, "tolerations", point.file, fleet, workspace);
  const named = written.map(({ entry }) => readToleration(entry));
  const deployed = (placement ? byCluster(placement) : []).filter(({ cluster }) => clusters.has(cluster));
  const matching = taints.flatMap((taint) => {
    const inEffect = deployed.flatMap(({ cluster, workloads }) => {
      const pool = poolTaintOf(taint, cluster)?.pool;
      return workloads.flatMap((each) => effectiveTolerations(each, pool, cluster).known);
    });
    return [...named, ...inEffect].filter((each) => matches({ ...each, gaps: [] }, taint) === true);
  });
  const own = found.flatMap(({ entry, list }) => (list.kind === "tolerations" ? [entry] : []));
  const entries = [...own, ...[...(own.length > 0 ? named : []), ...matching].flatMap(({ entry }) => entry ?? [])];
  const definitions = withDefinitions ? await definitionsAt(workspace, point) : [];
  return showableSpans([...definitions, ...entries.map(keySpanOf)], workspace.scopes.of(point.file));
}

/** The clusters that `found` go to, and the entries there. Also those in no pool or workload, as in a branch that is off. */
async function entriesWithKeysOf(
  found: readonly ListEntry[],
  kind: ListEntry["list"]["kind"],
  near: string,
  fleet: Fleet,
  workspace: Workspace,
): Promise<{ clusters: ReadonlySet<Cluster>; entries: ListEntry[] }> {
  const keys = [...new Set(found.flatMap(({ entry }) => entry.key.text || []))];
  const mentionsOne: TextTest = (file, text) => keys.some((key) => mentionsOf(key, file, text).length > 0);
  const files = await filesWhere(workspace, near, mentionsOne);
  await inspectAll(workspace, files);
  const lists = new Set(files.flatMap((file) => listsAround(workspace, file)).filter((list) => list.kind === kind));
  const sameKey = entriesIn([...lists]).filter(({ entry }) => keys.includes(entry.key.text ?? ""));
  const destinations = new Destinations(workspace, fleet, files);
  return inTurns(() => {
    const clusters = destinations.ofAll(found);
    return { clusters, entries: sameKey.filter((each) => reachesAny(destinations.of(each), clusters)) };
  });
}

function showableSpans(spans: readonly Span[], scope: Scope): Span[] {
  const open = uniqueBy(spans, spanKey).filter(({ file }) => scope.canShow(file));
  return open.sort((a, b) => (a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1));
}
