// The Kubernetes provider's own resources, such as `kubernetes_deployment`, whose lists are nested blocks.
import { memoizeByIdentity } from "../../../base/memoize";
import { fieldOf, type Field, type MapValue, type Origin, type Value } from "../../../base/value";
import { NAMESPACE_ANNOTATIONS } from "../../../catalog/admission";
import { EACH } from "../../../catalog/row";
import { findTerraformResource, type TerraformResource } from "../../../catalog/terraform/resources";
import { addBlocks } from "../../../lang/hcl/edit/resources";
import { list, map, unknown } from "../../../lang/hcl/evaluate/values";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
import { providerOf } from "../../../lang/hcl/modules/versions";
import type { Block, Item } from "../../../lang/hcl/syntax/ast";
import { labelOf, nameOf, spanOf } from "../../../lang/hcl/syntax/walk";
import type { ManagedList } from "../../../model/facts/drift";
import type { ListSite } from "../../../model/lists/list-site";
import {
  namespaceMutations,
  namespaceSites,
  type NamespaceSettings,
} from "../../../model/mutations/namespace-defaults";
import { scalarText } from "../../../model/requirement";
import { isListSite, type Site } from "../../../model/site";
import { readToleration } from "../../../model/workloads/toleration";
import { readWorkload, type Workload } from "../../../model/workloads/workload";
import {
  argumentOf,
  expandNested,
  givenArgument,
  isLive,
  knownText,
  labelSpanOf,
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
  for (const resource of plan.instances("resource", isTyped, (block, module) => !!rowOf(block, module))) {
    const row = rowOf(resource.block, resource.module);
    if (!row) continue;
    yield {
      resource,
      sites: () => [...sitesOf(resource, row, plan), ...admittedTypedPod(resource, row, plan)],
      clusterObjects: () => (isLive(resource) ? typedWorkload(resource, row) : []),
    };
  }
}

function isTyped(resource: Block): boolean {
  return findTerraformResource(labelOf(resource)) !== undefined;
}

function sitesOf(resource: PlannedInstance, row: TerraformResource, plan: Plan): Site[] {
  const { block, module } = resource;
  const { workload, lists } = row;
  const provider = plan.versions.inForce(row, labelOf(block));
  const managed = (list: ListSite): ManagedList[] => {
    const place = lists.find(({ dialect }) => dialect === list.dialect);
    if (!workload || !provider || !place) return [];
    return [{ kind: "managed", list, workload, provider, exemption: ignoreChangesFor(block, place.path) }];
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

/** Annotations on a namespace give its pods default tolerations and a node selector. */
export function readNamespaces(plan: Plan): PlannedObject[] {
  const namespaces = plan.resources(["kubernetes_namespace", "kubernetes_namespace_v1"]).filter(isLive);
  return namespaces.map((resource) => {
    const read = memoizeByIdentity((text: Value) => resource.scope.reader.documents(text)?.[0]);
    const settings = (): NamespaceSettings[] =>
      nestedIn(resource, "metadata").flatMap((metadata) => {
        const annotations = argumentOf(metadata, "annotations");
        const hasDefaults = NAMESPACE_ANNOTATIONS.some((name) => fieldOf(annotations, name));
        return hasDefaults ? { name: knownText(argumentOf(metadata, "name")), annotations, read } : [];
      });
    return {
      resource,
      sites: () => settings().flatMap(namespaceSites),
      clusterObjects: () => settings().flatMap(namespaceMutations),
    };
  });
}

/** The arguments and blocks that are read of a pod, at any depth. */
interface PodParts {
  readonly arguments: readonly string[];
  readonly single: readonly string[];
  readonly repeated: readonly string[];
}

/** Those that decide its place. */
const POD_PARTS: PodParts = {
  arguments: [
    ...["node_selector", "node_name", "runtime_class_name", "host_network"],
    ...["key", "operator", "values", "limits", "requests"],
  ],
  single: ["affinity", "node_affinity", "required_during_scheduling_ignored_during_execution", "resources"],
  repeated: ["node_selector_term", "match_expressions", "match_fields", "container", "init_container"],
};

/** With those of its `Traits`. */
const DAEMON_PARTS: PodParts = {
  arguments: [...POD_PARTS.arguments, "image", "priority_class_name", "path"],
  single: [...POD_PARTS.single, "host_path"],
  repeated: [...POD_PARTS.repeated, "volume"],
};

/** None for a resource that makes no pods. */
function* typedWorkload(resource: LiveInstance, row: TerraformResource): Iterable<Workload> {
  const { block } = resource;
  const [place] = row.lists;
  if (!row.workload || !place) return;
  const steps = place.path.filter((step) => step !== EACH);
  const type = steps.pop() ?? "";
  const [spec] = steps.reduce<LiveBlock[]>(
    (parents, step) => parents.flatMap((parent) => nestedIn(parent, step)),
    [resource],
  );
  if (!spec) return;

  const [metadata] = nestedIn(resource, "metadata");
  const [name, namespace] = ["name", "namespace"].map((each) => scalarText(metadata && argumentOf(metadata, each)));
  const about = { resourceKind: row.workload.kind, name, namespace, at: labelSpanOf(block) };
  const { entries, gaps, holder } = entryBlocksOf(resource);
  yield {
    ...readWorkload(asManifest(spec, about.resourceKind === "DaemonSet" ? DAEMON_PARTS : POD_PARTS), about),
    tolerations: { known: entries.map(readToleration), gaps },
    list: holder,
    tolerate: (added) => addBlocks(spec.block, type, added),
  };
}

/** These parts of a pod's `spec` block, as a manifest has them. */
function asManifest(body: LiveBlock, parts: PodParts): MapValue {
  const fields = [...parts.arguments, ...parts.single, ...parts.repeated].flatMap((written): Field[] => {
    const item = body.block.items.find((each) => nameOf(each) === written);
    if (!item) return [];
    const origin = { span: nameSpanOf(item) };
    const value = valueOf(item, body, origin, parts);
    // Kubernetes has `initContainers` for `init_container`.
    const name = written.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return value ? [{ name: parts.repeated.includes(written) ? name.replace(/s?$/, "s") : name, origin, value }] : [];
  });
  return map(fields, { span: spanOf(body.block) });
}

function valueOf(item: Item, parent: LiveBlock, origin: Origin, parts: PodParts): Value | undefined {
  const name = nameOf(item);
  if (parts.arguments.includes(name)) return item.kind === "attribute" ? givenArgument(parent, name) : unknown(origin);
  const { blocks, partial, cause } = expandNested(parent, name);
  const values = blocks.filter(({ isStandIn }) => !isStandIn).map((block) => asManifest(block, parts));
  if (parts.repeated.includes(name)) return { ...list(values, origin, partial), cause };
  return partial ? { ...unknown(origin), cause } : values[0];
}
