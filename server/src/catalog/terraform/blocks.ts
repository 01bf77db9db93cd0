// Which fields of a resource are nested blocks. HCL shows it, but Terraform's JSON syntax leaves it to the schema.
import { listsOf, poolBlocksOf } from "./pool-paths";
import { findPoolResource } from "./pool-resources";
import { findTerraformResource } from "./resources";

/** The Kubernetes provider's arguments that take a map. Any other object in one of its resources is a block. */
const MAP_ARGUMENTS = new Set([
  ...["annotations", "template_annotations", "labels", "match_labels", "node_selector"],
  ...["limits", "requests", "capacity", "hard", "default", "default_request", "max", "min", "max_limit_request_ratio"],
  ...["data", "data_wo", "binary_data", "binary_data_wo", "options", "volume_attributes"],
  ...["manifest", "wait_for", "fields"],
]);

/** Those that are a map in these types, and a block in others. */
const MAP_ARGUMENTS_OF: ReadonlyMap<string, RegExp> = new Map([
  ["selector", /_(service|replication_controller)(_v1)?$/],
  ["parameters", /_storage_class(_v1)?$/],
  ["object", /_manifest$/],
]);

/** The fields of an entry, which are plain values whatever is written there. */
const ENTRY_FIELDS = new Set(["key", "operator", "value", "effect", "toleration_seconds"]);

/** A list of blocks is still that under a wrong name. */
const TAINTS = /(^|_)taints?$/;

export function isNestedBlock(type: string, name: string, holdsObjects: boolean): boolean {
  const pool = findPoolResource(type);
  if (pool)
    return poolBlocksOf(pool).has(name) || (TAINTS.test(name) && listsOf(pool).some(({ isBlocks }) => isBlocks));
  if (!holdsObjects) return findTerraformResource(type)?.lists.some(({ path }) => path.includes(name)) ?? false;
  const isArgument = MAP_ARGUMENTS.has(name) || ENTRY_FIELDS.has(name) || MAP_ARGUMENTS_OF.get(name)?.test(type);
  return type.startsWith("kubernetes_") && !isArgument;
}
