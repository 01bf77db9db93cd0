// The Kubernetes provider's own resources, such as `kubernetes_deployment`, whose lists are nested blocks.
import { valueAt, type Field, type MapValue, type Value } from "../../../base/value";
import { DEFAULT_TOLERATIONS_ANNOTATION } from "../../../catalog/admission";
import { EACH } from "../../../catalog/resource";
import { findTerraformResource, type TerraformResource } from "../../../catalog/terraform/resources";
import { addBlocks } from "../../../lang/hcl/edit/resources";
import { list, map, unknown } from "../../../lang/hcl/evaluate/values";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
import { providerOf } from "../../../lang/hcl/modules/versions";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { labelOf, nameOf, spanOf } from "../../../lang/hcl/syntax/walk";
import type { ManagedList } from "../../../model/facts/drift";
import type { ListSite } from "../../../model/lists/list-site";
import { scalarText } from "../../../model/requirement";
import { isListSite, type Site } from "../../../model/site";
import { namespaceDefaults } from "../../../model/workloads/pod-mutation";
import { readToleration } from "../../../model/workloads/toleration";
import { readWorkload, type Workload } from "../../../model/workloads/workload";
import {
  argumentOf,
  expandNested,
  givenArgument,
  isLive,
  knownText,
  labelSpanOf,
  liveResources,
  nameSpanOf,
  nestedIn,
  type LiveBlock,
  type LiveInstance,
} from "../arguments";
import { admittedTypedPod } from "../manifests/admitted-pods";
import type { Plan, PlannedInstance, PlannedObject } from "../plan";
import {
  argumentForBlocks,
  attributeBehind,
  blockSites,
  entryBlocksOf,
  ignoreChangesFor,
  locatedIn,
  misplacedBlocks,
} from "./block-lists";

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

function sitesOf(resource: PlannedInstance, row: TerraformResource, plan: Plan): Site[] {
  const { block, module } = resource;
  const { workload, lists } = row;
  const provider = plan.versions.inForce(row, labelOf(block));
  const managed = (list: ListSite): ManagedList[] => {
    const place = lists.find(({ dialect }) => dialect === list.dialect);
    if (!workload || !provider || !place) return [];
    const { ignored, ...exemption } = ignoreChangesFor(block, place);
    return [{ kind: "managed", list, workload, provider, ignored, exemption }];
  };
  return locatedIn(resource).flatMap((site): Site[] => {
    if (site.kind === "misnamed" || site.kind === "misplaced") return [misplacedBlocks(site)];
    if (!isListSite(site)) return [site];
    const attribute = attributeBehind(site.holder);
    if (attribute) return [argumentForBlocks(site, attribute)];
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

/** The arguments and blocks that decide a pod's place, with Kubernetes' names. A block that can repeat is a list. */
const POD_FIELDS: Readonly<Record<string, { readonly name: string; readonly is?: "block" | "blocks" }>> = {
  node_selector: { name: "nodeSelector" },
  node_name: { name: "nodeName" },
  runtime_class_name: { name: "runtimeClassName" },
  host_network: { name: "hostNetwork" },
  affinity: { name: "affinity", is: "block" },
  node_affinity: { name: "nodeAffinity", is: "block" },
  required_during_scheduling_ignored_during_execution: {
    name: "requiredDuringSchedulingIgnoredDuringExecution",
    is: "block",
  },
  node_selector_term: { name: "nodeSelectorTerms", is: "blocks" },
  match_expressions: { name: "matchExpressions", is: "blocks" },
  match_fields: { name: "matchFields", is: "blocks" },
  key: { name: "key" },
  operator: { name: "operator" },
  values: { name: "values" },
  container: { name: "containers", is: "blocks" },
  init_container: { name: "initContainers", is: "blocks" },
  resources: { name: "resources", is: "block" },
  limits: { name: "limits" },
  requests: { name: "requests" },
};

/** None for a resource that makes no pods. */
function typedWorkload(resource: LiveInstance, row: TerraformResource): Workload[] {
  const { block } = resource;
  const [place] = row.lists;
  if (!row.workload || !place) return [];
  const steps = place.path.filter((step) => step !== EACH);
  const type = steps.pop() ?? "";
  const [spec] = steps.reduce<LiveBlock[]>(
    (parents, step) => parents.flatMap((parent) => nestedIn(parent, step)),
    [resource],
  );
  if (!spec) return [];

  const [metadata] = nestedIn(resource, "metadata");
  const [name, namespace] = ["name", "namespace"].map((each) => scalarText(metadata && argumentOf(metadata, each)));
  const about = { resourceKind: row.workload.kind, name, namespace, at: labelSpanOf(block) };
  const { entries, gaps, holder } = entryBlocksOf(resource);
  return [
    {
      ...readWorkload(asManifest(spec), about),
      tolerations: { known: entries.map(readToleration), gaps },
      list: holder,
      tolerate: (added) => addBlocks(spec.block, type, added),
    },
  ];
}

/** The fields of a pod's `spec` block that decide its place, as a manifest has them. */
function asManifest(body: LiveBlock): MapValue {
  const { block } = body;
  const fields = Object.entries(POD_FIELDS).flatMap(([written, { name, is }]): Field[] => {
    const item = block.items.find((each) => nameOf(each) === written);
    if (!item) return [];
    const origin = { span: nameSpanOf(item) };
    const argument = (): Value | undefined =>
      item.kind === "attribute" ? givenArgument(body, written) : unknown(origin);
    const value = is ? nested(body, written, is, origin) : argument();
    return value ? [{ name, origin, value }] : [];
  });
  return map(fields, { span: spanOf(block) });
}

function nested(parent: LiveBlock, type: string, is: "block" | "blocks", origin: Field["origin"]): Value | undefined {
  const { blocks, partial, cause } = expandNested(parent, type);
  const values = blocks.filter(({ isStandIn }) => !isStandIn).map(asManifest);
  if (is === "blocks") return { ...list(values, origin, partial), cause };
  return partial ? { ...unknown(origin), cause } : values[0];
}
