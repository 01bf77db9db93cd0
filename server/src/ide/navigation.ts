// A taint is the definition of its key, and a toleration a reference to it.
import { uniqueBy } from "../base/collections";
import { spanKey, type Span } from "../base/span";
import { matches, readToleration } from "../model/workloads/toleration";
import { placementAround } from "../project/placement/listed-workloads";
import type { Scope } from "../project/scope";
import type { Workspace } from "../project/workspace";
import {
  effectiveTolerations,
  entriesAt,
  entriesIn,
  keySpanOf,
  listsAround,
  poolTaintOf,
  poolTaintsOf,
  taintOf,
  type ListEntry,
} from "./entries";
import { filesWhere, inspectAll, mentionsOf, type TextTest } from "./mentions";

/** From a toleration, the taints that it matches, or failing those the ones with its key. From a taint, its equals. */
export async function definitionsAt(workspace: Workspace, point: Span): Promise<Span[]> {
  const found = entriesAt(workspace, point)?.found ?? [];
  if (found.length === 0) return [];
  const pooled = poolTaintsOf(await workspace.placements.clusterAround(point.file)).map(({ taint }) => taint);
  const loose = await entriesWithKeysOf(found, workspace, point.file, "taints");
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
  const written = await entriesWithKeysOf(found, workspace, point.file, "tolerations");
  const named = written.map(({ entry }) => readToleration(entry));
  const taints = found.flatMap((listEntry) => taintOf(listEntry) ?? []);
  // An entry for any key does not spell this one, so no search finds it.
  const placement = taints.length > 0 ? await placementAround(workspace, point.file) : undefined;
  const matching = taints.flatMap((taint) => {
    const pool = placement && poolTaintOf(taint, placement.cluster)?.pool;
    const inEffect =
      placement?.workloads.flatMap((each) => effectiveTolerations(each, pool, placement.cluster).known) ?? [];
    return [...named, ...inEffect].filter((each) => matches({ ...each, gaps: [] }, taint) === true);
  });
  const own = found.flatMap(({ entry, list }) => (list.kind === "tolerations" ? [entry] : []));
  const entries = [...own, ...[...(own.length > 0 ? named : []), ...matching].flatMap(({ entry }) => entry ?? [])];
  const definitions = withDefinitions ? await definitionsAt(workspace, point) : [];
  return showableSpans([...definitions, ...entries.map(keySpanOf)], workspace.scopes.of(point.file));
}

/** Also those in no pool or workload, as in a branch that is off. */
async function entriesWithKeysOf(
  found: readonly ListEntry[],
  workspace: Workspace,
  near: string,
  kind: ListEntry["list"]["kind"],
): Promise<ListEntry[]> {
  const keys = [...new Set(found.flatMap(({ entry }) => entry.key.text || []))];
  const mentionsOne: TextTest = (file, text) => keys.some((key) => mentionsOf(key, file, text).length > 0);
  const files = await filesWhere(workspace, near, mentionsOne);
  await inspectAll(workspace, files);
  const lists = new Set(files.flatMap((file) => listsAround(workspace, file)).filter((list) => list.kind === kind));
  return entriesIn([...lists]).filter(({ entry }) => keys.includes(entry.key.text ?? ""));
}

function showableSpans(spans: readonly Span[], scope: Scope): Span[] {
  const open = uniqueBy(spans, spanKey).filter(({ file }) => scope.canShow(file));
  return open.sort((a, b) => (a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1));
}
