// The workloads that the Kubernetes provider's own resources make.
import type { Field, MapValue, Value } from "../../../base/value";
import { EACH } from "../../../catalog/resource";
import type { TerraformResource } from "../../../catalog/terraform/resources";
import { addBlocks } from "../../../lang/hcl/edit/resources";
import { list, map, unknown } from "../../../lang/hcl/evaluate/values";
import { nameOf, nameRangeOf, spanOf } from "../../../lang/hcl/syntax/walk";
import { scalarText } from "../../../model/requirement";
import { readWorkload } from "../../../model/workloads/read-workload";
import { readToleration } from "../../../model/workloads/toleration";
import type { Workload } from "../../../model/workloads/workload";
import {
  argumentOf,
  expandNested,
  givenArgument,
  labelSpanOf,
  nestedIn,
  type Live,
  type LiveBlock,
} from "../arguments";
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

/** None for a resource that makes no pods. */
export function typedWorkload(resource: Live, row: TerraformResource): Workload[] {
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
  const { entries, gaps, holder } = blocksIn(resource);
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
  const values = blocks.filter(({ isStandIn }) => !isStandIn).map(asManifest);
  return is === "blocks" ? list(values, origin, partial) : partial ? unknown(origin) : values[0];
}
