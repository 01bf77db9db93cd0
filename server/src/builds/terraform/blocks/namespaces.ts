import { valueAt } from "../../../base/value";
import { DEFAULT_TOLERATIONS_ANNOTATION } from "../../../catalog/admission";
import { spanOf } from "../../../lang/hcl/syntax/walk";
import { namespaceDefaults } from "../../../model/workloads/read-mutation";
import type { PodMutation } from "../../../model/workloads/workload";
import { argumentOf, knownText, liveResources, nestedIn } from "../arguments";
import type { Plan } from "../plan";

export function namespaceMutations(plan: Plan): PodMutation[] {
  return liveResources(plan, ["kubernetes_namespace", "kubernetes_namespace_v1"])
    .flatMap((namespace) => nestedIn(namespace, "metadata"))
    .filter((metadata) => valueAt(argumentOf(metadata, "annotations"), DEFAULT_TOLERATIONS_ANNOTATION))
    .map((metadata) => namespaceDefaults(knownText(argumentOf(metadata, "name")), spanOf(metadata.block)));
}
