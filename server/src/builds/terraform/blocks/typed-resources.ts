// The Kubernetes provider's own resources, such as `kubernetes_deployment`, whose lists are nested blocks.
import { valueAt } from "../../../base/value";
import { DEFAULT_TOLERATIONS_ANNOTATION } from "../../../catalog/admission";
import { findTerraformResource, type TerraformResource } from "../../../catalog/terraform/resources";
import { list } from "../../../lang/hcl/evaluate/values";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
import { providerOf } from "../../../lang/hcl/modules/versions";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { labelOf, spanOf } from "../../../lang/hcl/syntax/walk";
import type { ManagedList } from "../../../model/facts/managed-list";
import type { ListSite } from "../../../model/lists/list-site";
import { isListSite, type Site } from "../../../model/site";
import { namespaceDefaults } from "../../../model/workloads/read-mutation";
import { argumentOf, isLive, knownText, liveResources, nestedIn } from "../arguments";
import { admittedTypedPod } from "../manifests/admitted-pods";
import type { Plan, Planned, PlannedObject } from "../plan";
import { assigned, attributeBehind, blockSites, ignoring, locatedIn, stray } from "./typed-resource";
import { typedWorkload } from "./typed-workloads";

export function* readTypedResources(plan: Plan): Iterable<PlannedObject> {
  const rowOf = (block: Block, { module }: ModuleInstance): TerraformResource | undefined => {
    const row = findTerraformResource(labelOf(block));
    return row && providerOf(block, module) === row.provider.address ? row : undefined;
  };
  for (const resource of plan.instances("resource", (block, module) => !!rowOf(block, module))) {
    const row = rowOf(resource.block, resource.module);
    if (!row) continue;
    yield {
      resource,
      sites: () => [...sitesOf(resource, row, plan), ...admittedTypedPod(resource, row, plan)],
      clusterObjects: () => (isLive(resource) ? typedWorkload(resource, row) : []),
    };
  }
}

function sitesOf(resource: Planned, row: TerraformResource, plan: Plan): Site[] {
  const { block, module } = resource;
  const { workload, lists } = row;
  const provider = plan.versions.inForce(row, labelOf(block));
  const managed = (list: ListSite): ManagedList[] => {
    const place = lists.find(({ dialect }) => dialect === list.dialect);
    if (!workload || !provider || !place) return [];
    const { ignored, ...exemption } = ignoring(block, place);
    return [{ kind: "managed", list, workload, provider, ignored, exemption }];
  };
  return locatedIn(resource).flatMap((site): Site[] => {
    if (site.kind === "misnamed" || site.kind === "misplaced") return [stray(site)];
    if (!isListSite(site)) return [site];
    const attribute = attributeBehind(site.holder);
    if (attribute) return [assigned(site, attribute)];
    const [certain, ...others] = blockSites(site, module);
    return [certain, ...others, ...managed(certain)];
  });
}

/** An annotation on a namespace gives its pods default tolerations. */
export function readNamespaces(plan: Plan): PlannedObject[] {
  return liveResources(plan, ["kubernetes_namespace", "kubernetes_namespace_v1"]).map((resource) => ({
    resource,
    clusterObjects: () =>
      nestedIn(resource, "metadata")
        .filter((metadata) => valueAt(argumentOf(metadata, "annotations"), DEFAULT_TOLERATIONS_ANNOTATION))
        .map((metadata) => namespaceDefaults(knownText(argumentOf(metadata, "name")), spanOf(metadata.block))),
  }));
}
