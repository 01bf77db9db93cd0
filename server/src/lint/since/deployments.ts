// The clusters of one side of a change, with the workloads whose pools may differ on the other side.
import { dirname, join } from "node:path";
import { groupsOf, uniqueBy } from "../../base/collections";
import { orUndefined } from "../../base/limits";
import { ancestors } from "../../base/paths";
import type { Build } from "../../builds/build";
import { CHART_FILE } from "../../builds/helm/chart/files";
import type { ClusterObject } from "../../model/objects/cluster-objects";
import { placementSignature } from "../../model/objects/signature";
import type { Workload } from "../../model/workloads/workload";
import type { Deployment } from "../../placement/changes/counterparts";
import type { Fleet } from "../../placement/clusters/fleet";
import { deploymentsOf } from "../../project/placement/by-cluster";
import { distinctObjects, indexedObjectsOf } from "../../project/placement/cluster-index";
import { hostOf } from "../../project/placement/fleets";
import { isListedAmong, placementIn } from "../../project/placement/listed-workloads";
import type { Scope } from "../../project/scope";
import type { OnProgress } from "../../project/slices";
import type { Workspace } from "../../project/workspace";
import { readersIn } from "../fixes/readers";

export interface Side {
  readonly deployments: readonly Deployment[];
  /** It has only the workloads of the builds that read the edited files. */
  readonly isPartial: boolean;
}

interface Wanted {
  /** If set, the change is only to the text of these files. */
  readonly edited?: readonly string[];
  readonly needsWorkloads: (fleet: Fleet) => boolean;
}

/** Where a pool may have changed, it renders every chart, as any workload can lose that pool. */
export async function sideOf(
  workspace: Workspace,
  files: readonly string[],
  { edited, needsWorkloads }: Wanted,
  onProgress: OnProgress,
): Promise<Side> {
  const hostIn = (file: string): Scope => hostOf(file, workspace.scopes.of(file), workspace.scopes);
  const groups = groupsOf(files, (file) => hostIn(file).root);
  const deployments: Deployment[] = [];
  let isPartial = false;
  for (const own of groups) {
    const host = hostIn(own[0]);
    const { fleet } = await placementIn(workspace, host, [], onProgress);
    const reached = needsWorkloads(fleet) ? edited && groups.length === 1 && objectsReading(edited, host) : [];
    const isEnough = reached && reached.every((object): object is Workload => object.kind === "workload");
    const placement = isEnough
      ? { fleet, workloads: reached.filter(isListedAmong(own, host, workspace)) }
      : await placementIn(workspace, host, own, onProgress);
    isPartial ||= isEnough === true && needsWorkloads(fleet);
    const shown = placement.workloads.filter(({ at }) => !workspace.isHidden(at.file));
    deployments.push(...deploymentsOf(placement.fleet, shown));
  }
  return { deployments, isPartial };
}

/** Undefined if one of the builds is refused. */
function objectsReading(files: readonly string[], scope: Scope): ClusterObject[] | undefined {
  return orUndefined(() =>
    distinctObjects(
      files.flatMap((file) => buildsReading(file, scope)).flatMap((build) => indexedObjectsOf(build, scope)),
    ),
  );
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
