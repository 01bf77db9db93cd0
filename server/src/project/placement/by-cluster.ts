// Shares a scope's workloads out among its clusters.
import { groupBy, groupsOf, uniqueBy } from "../../base/collections";
import { spanKey } from "../../base/span";
import { placementSignature } from "../../model/objects/signature";
import { buildName, provenanceOf } from "../../model/provenance";
import type { Workload } from "../../model/workloads/workload";
import type { Deployment } from "../../placement/changes/counterparts";
import type { Fleet } from "../../placement/clusters/fleet";
import type { Placement } from "./placements";

/** As `Placement`, but with one of the fleet's clusters, and only the workloads that go to it or may. */
export type ClusterPlacement = Placement;

export function byCluster(placement: Placement): ClusterPlacement[] {
  return deploymentsOf(placement.fleet, placement.workloads).map(({ cluster, workloads }) => ({
    ...placement,
    cluster,
    workloads: toldApart(workloads),
  }));
}

/** With a workload once for each build that prints it. */
export function deploymentsOf(fleet: Fleet, workloads: readonly Workload[]): Deployment[] {
  const pairs = workloads.flatMap((workload) =>
    fleet.assign(provenanceOf(workload)).clusters.map((cluster) => ({ cluster, workload })),
  );
  const deployed = groupBy(pairs, ({ cluster }) => cluster);
  return [...new Set([...fleet.clusters(), ...deployed.keys()])].map((cluster) => {
    const own = deployed.get(cluster)?.map(({ workload }) => workload) ?? [];
    return { fleet, cluster, workloads: own };
  });
}

/** Several builds may print one workload. It is listed once if they all print it alike, and else once for each, by name. */
function toldApart(workloads: readonly Workload[]): Workload[] {
  const identityOf = ({ at, resourceKind, name, namespace, variant }: Workload): string =>
    [spanKey(at), resourceKind, name, namespace, variant].join("\0");
  return groupsOf(workloads, identityOf).flatMap((copies) => {
    if (copies.length === 1 || uniqueBy(copies, placementSignature).length === 1) return copies[0];
    const buildOf = ({ provenance }: Workload): string | undefined => provenance && buildName(provenance);
    return uniqueBy(copies, (copy) => `${buildOf(copy) ?? ""}\0${placementSignature(copy)}`).map((copy) => ({
      ...copy,
      variant: [copy.variant, buildOf(copy)].filter(Boolean).join(", ") || undefined,
    }));
  });
}
