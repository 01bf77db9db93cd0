// The clusters of one side of a change, with the workloads whose pools may differ on the other side.
import { dirname, join } from "node:path";
import { uniqueBy } from "../../base/collections";
import { orUndefined } from "../../base/limits";
import { ancestors } from "../../base/paths";
import type { Build } from "../../builds/build";
import { CHART_FILE } from "../../builds/helm/chart/files";
import { placementSignature } from "../../model/objects/signature";
import type { Workload } from "../../model/workloads/workload";
import type { Deployment } from "../../placement/changes/counterparts";
import type { Fleet } from "../../placement/clusters/fleet";
import { findBuilds, loadParsers } from "../../project/find-builds";
import { deploymentsOf } from "../../project/placement/by-cluster";
import { distinctObjects, indexedObjectsOf, mayHave } from "../../project/placement/cluster-index";
import { byHost } from "../../project/placement/fleets";
import { isListedAmong, placementIn } from "../../project/placement/listed-workloads";
import type { Scope } from "../../project/scope";
import type { OnProgress } from "../../project/slices";
import type { Workspace } from "../../project/workspace";
import { readersIn } from "../fixes/readers";

export interface Side {
  readonly deployments: readonly Deployment[];
  /** Set if it has only the workloads of the builds that the change reaches: by each build's id, whether it is one. */
  readonly reached?: ReadonlyMap<string, boolean>;
}

interface Wanted {
  /** If set, the change is only that these files are edited, added or removed. */
  readonly edited?: readonly string[];
  /** That of the other side, once it is known. */
  readonly reached?: Side["reached"];
  readonly needsWorkloads: (fleet: Fleet) => boolean;
}

/** Where a pool may have changed, it renders every chart, as any workload can lose that pool. */
export async function sideOf(
  workspace: Workspace,
  files: readonly string[],
  wanted: Wanted,
  onProgress: OnProgress,
): Promise<Side> {
  const groups = byHost(files, workspace.scopes);
  const deployments: Deployment[] = [];
  let reached: Side["reached"];
  for (const { host, own } of groups) {
    const bare = await placementIn(workspace, host, [], onProgress);
    const isNeeded = wanted.needsWorkloads(bare.fleet);
    const part = isNeeded && groups.length === 1 ? await partOf(own, host, wanted) : undefined;
    const { fleet, workloads } = isNeeded && !part ? await placementIn(workspace, host, own, onProgress) : bare;
    const listed = part?.workloads.filter(isListedAmong(own, host, workspace)) ?? workloads;
    const shown = listed.filter(({ at }) => !workspace.isHidden(at.file));
    deployments.push(...deploymentsOf(fleet, shown));
    reached = part?.reached;
  }
  return { deployments, reached };
}

/** Whether one side has left out a build that the other shows the change to reach. */
export function lacksBuilds({ reached = new Map() }: Side, other: Side): boolean {
  return [...reached].some(([id, isReached]) => !isReached && other.reached?.get(id) !== false);
}

/**
 * The workloads of the builds that read an edited file on either side, or that only one side has. Undefined if one of
 * them is refused, or has more than workloads.
 */
async function partOf(
  files: readonly string[],
  scope: Scope,
  { edited, reached: other }: Wanted,
): Promise<{ workloads: Workload[]; reached: Side["reached"] } | undefined> {
  if (!edited) return undefined;
  const present = edited.filter((file) => scope.exists(file));
  const likely = files.filter((file) => mayHave("workloads", file, scope));
  await loadParsers([...likely, ...present], () => scope);
  return orUndefined(() => {
    const readers = present.flatMap((file) => buildsReading(file, scope));
    const all = likely.flatMap((file) => orUndefined(() => findBuilds(file, scope)?.builds) ?? []);
    const taken = [...readers, ...all.filter(({ id }) => other && other.get(id) !== false)];
    const objects = distinctObjects(taken.flatMap((build) => indexedObjectsOf(build, scope)));
    if (!objects.every((object) => object.kind === "workload")) return undefined;
    const ids = new Set(taken.map(({ id }) => id));
    return { workloads: objects, reached: new Map([...all, ...taken].map(({ id }) => [id, ids.has(id)])) };
  });
}

/** A template may read any file of its chart through `.Files`. */
function buildsReading(file: string, scope: Scope): Build[] {
  const own = readersIn(file, scope);
  const chart = ancestors(dirname(file))
    .map((folder) => join(folder, CHART_FILE))
    .find((each) => scope.exists(each));
  const isKnown = chart === undefined || (dirname(chart) === dirname(file) && own.length > 0);
  return isKnown ? own : [...own, ...readersIn(chart, scope)];
}

/** Whether the workloads that no edit reaches have the same pools on both sides. */
export function haveSameClusters(one: Side, other: Side): boolean {
  const keyOf = ({ deployments }: Side): string =>
    JSON.stringify(
      uniqueBy(deployments, ({ fleet }) => fleet).map(({ fleet: { evidence } }) => [
        evidence.root,
        evidence.destinations,
        evidence.keptKeys,
        evidence.objects.map((object) => [placementSignature(object), object.provenance]),
      ]),
    );
  return keyOf(one) === keyOf(other);
}
