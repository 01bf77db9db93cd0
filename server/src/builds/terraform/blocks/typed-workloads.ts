// The workloads that the Kubernetes provider's own resources make.
import type { Field, MapValue, Value } from "../../../base/value";
import { EACH } from "../../../catalog/resource";
import { KUBERNETES_PROVIDER } from "../../../catalog/terraform/providers";
import { findTerraformResource } from "../../../catalog/terraform/resources";
import { addBlocks } from "../../../lang/hcl/edit/resources";
import { list, map, unknown } from "../../../lang/hcl/evaluate/values";
import { labelOf, nameOf, nameRangeOf, spanOf } from "../../../lang/hcl/syntax/walk";
import { scalarText } from "../../../model/requirement";
import { readWorkload } from "../../../model/workloads/read-workload";
import { readToleration } from "../../../model/workloads/toleration";
import type { Workload } from "../../../model/workloads/workload";
import { argumentOf, expandNested, givenArgument, isLive, nestedIn, type Live, type LiveBlock } from "../arguments";
import type { Plan } from "../plan";
import { blocksIn } from "./typed-resource";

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

export function typedWorkloads(plan: Plan): Workload[] {
  const instances = plan.resources(KUBERNETES_PROVIDER, (type) => findTerraformResource(type)?.workload !== undefined);
  return [...instances].filter(isLive).flatMap(workloadsOf);
}

function workloadsOf(resource: Live): Workload[] {
  const { block } = resource;
  const row = findTerraformResource(labelOf(block));
  const [place] = row?.lists ?? [];
  if (!row?.workload || !place) return [];
  const steps = place.path.filter((step) => step !== EACH);
  const type = steps.pop() ?? "";
  const [spec] = steps.reduce<LiveBlock[]>(
    (parents, step) => parents.flatMap((parent) => nestedIn(parent, step)),
    [resource],
  );
  if (!spec) return [];

  const [metadata] = nestedIn(resource, "metadata");
  const [name, namespace] = ["name", "namespace"].map((each) => scalarText(metadata && argumentOf(metadata, each)));
  const about = { resourceKind: row.workload.kind, name, namespace, at: spanOf(block, block.labels.at(-1)) };
  const { entries, gaps, holder } = blocksIn(resource, row);
  return [
    {
      ...readWorkload(asManifest(spec), about),
      tolerations: { known: entries.map(readToleration), gaps },
      list: holder,
      tolerate: (added) => addBlocks(spec.block, type, added),
    },
  ];
}

function asManifest(body: LiveBlock): MapValue {
  const { block } = body;
  const fields = Object.entries(POD_FIELDS).flatMap(([written, { name, is }]): Field[] => {
    const item = block.items.find((each) => nameOf(each) === written);
    const origin = item && { span: spanOf(item, nameRangeOf(item)) };
    const value =
      origin &&
      (is
        ? nested(body, written, is, origin)
        : item.kind === "attribute"
          ? givenArgument(body, written)
          : unknown(origin));
    return origin && value ? [{ name, origin, value }] : [];
  });
  return map(fields, { span: spanOf(block) });
}

function nested(parent: LiveBlock, type: string, is: "block" | "blocks", origin: Field["origin"]): Value | undefined {
  const { blocks, partial } = expandNested(parent, type);
  const values = blocks.filter(({ isStandIn: standsIn }) => !standsIn).map(asManifest);
  return is === "blocks" ? list(values, origin, partial) : partial ? unknown(origin) : values[0];
}
