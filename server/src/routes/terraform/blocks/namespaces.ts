import { DEFAULT_TOLERATIONS_ANNOTATION } from "../../../catalog/mutators";
import { namespaceDefaults } from "../../../placement/read-grant";
import type { Grant } from "../../../placement/workload";
import { spanOf } from "../../../terraform/syntax/walk";
import { valueAt } from "../../../values/value";
import { argumentOf, knownText, liveResources, nestedIn } from "../arguments";
import type { Plan } from "../plan";

export function namespaceGrants(plan: Plan): Grant[] {
  return liveResources(plan, ["kubernetes_namespace", "kubernetes_namespace_v1"])
    .flatMap((namespace) => nestedIn(namespace, "metadata"))
    .filter((metadata) => valueAt(argumentOf(metadata, "annotations"), DEFAULT_TOLERATIONS_ANNOTATION))
    .map((metadata) => namespaceDefaults(knownText(argumentOf(metadata, "name")), spanOf(metadata.block)));
}
