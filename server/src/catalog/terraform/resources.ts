// The Kubernetes provider's resources that take a list, and which of their fields are nested blocks.
import { POD_TOLERATIONS, WHOLE_TAINTS, type Dialect } from "../dialects";
import { place, type Resource } from "../row";
import { DOCUMENT_RECEIVERS, HELM_RELEASE, MACHINE_TYPES } from "./documents";
import { inTerraform, listsOf, poolBlocksOf } from "./pool-row";
import { findPoolResource } from "./pool-resources";
import { KUBERNETES_PROVIDER, type Provider } from "./providers";

/** A resource whose lists are nested blocks. In its paths every block is a list, as it is to Terraform. */
export interface TerraformResource extends Resource {
  readonly provider: Provider;
  /** Each name of the type, with the first provider version that has it. */
  readonly types: Readonly<Record<string, string>>;
  /** Present if the provider reads tolerations back from the cluster. */
  readonly workload?: TypedWorkload;
}

export interface TypedWorkload {
  readonly kind: string;
  /** Whether the tolerations are a bare Pod's or a pod template's. */
  readonly holder: "pod" | "template";
  /** What an apply does when they differ from the state. */
  readonly onChange: "replace" | "update";
  /** Before this provider version it is replaced even so. */
  readonly updatesSince?: string;
  /** Whether `ignore_changes` is a repair. An update in place would drop the ignored toleration from the cluster. */
  readonly canIgnore: boolean;
}

const VALIDATOR = "Terraform's Kubernetes provider";
const TOLERATION_BLOCKS: Dialect = {
  ...inTerraform(POD_TOLERATIONS, VALIDATOR),
  fields: { ...POD_TOLERATIONS.fields, seconds: "toleration_seconds" },
  comparisons: false,
  neverEmpty: ["operator", "effect"],
};

const NODE_TAINT_BLOCKS: Dialect = { ...inTerraform(WHOLE_TAINTS, VALIDATOR), unique: "key" };

const FIRST_TOLERATION = "1.8.1";
const FIRST_VERSIONED_NAME = "2.7.0";
const TEMPLATE = "spec[].template[].spec[]";

function workload(plain: string, versioned: string, podSpec: string, behaviour: TypedWorkload): TerraformResource {
  return {
    provider: KUBERNETES_PROVIDER,
    types: { [`kubernetes_${plain}`]: FIRST_TOLERATION, [`kubernetes_${versioned}_v1`]: FIRST_VERSIONED_NAME },
    lists: [place(`${podSpec}.toleration`, TOLERATION_BLOCKS)],
    complete: true,
    workload: behaviour,
  };
}

function updated(kind: string): TypedWorkload {
  return { kind, holder: "template", onChange: "update", canIgnore: false };
}

function replaced(kind: string): TypedWorkload {
  return { kind, holder: "template", onChange: "replace", canIgnore: true };
}

export const NODE_TAINT: TerraformResource = {
  provider: KUBERNETES_PROVIDER,
  types: { kubernetes_node_taint: "2.18.0" },
  lists: [place("taint", NODE_TAINT_BLOCKS)],
  complete: true,
};

/** Its lists are wherever the kind of its object has them. */
export const MANIFEST: TerraformResource = {
  provider: KUBERNETES_PROVIDER,
  types: { kubernetes_manifest: "2.4.0" },
  lists: [],
};

/** What `computed_fields` holds until it is set. */
export const DEFAULT_COMPUTED_FIELDS = ["metadata.labels", "metadata.annotations"];

/** Types that apply one part of an object, and so erase whatever else their field manager has set. */
export const METADATA_WRITERS = ["kubernetes_labels", "kubernetes_annotations"];

export const DEFAULT_FIELD_MANAGER = "Terraform";

/** How `kubernetes_manifest` takes a list. Only by a schema does it know that seconds are a number. */
export function inManifest(dialect: Dialect, hasSchema: boolean): Dialect {
  const converted = { ...dialect, convertsScalars: true };
  if (!hasSchema) return converted;
  return { ...converted, neverEmpty: [...(dialect.neverEmpty ?? []), "seconds"], decoder: "Terraform" };
}

export const TERRAFORM_RESOURCES: readonly TerraformResource[] = [
  workload("pod", "pod", "spec[]", { ...replaced("Pod"), holder: "pod" }),
  workload("deployment", "deployment", TEMPLATE, updated("Deployment")),
  workload("daemonset", "daemon_set", TEMPLATE, updated("DaemonSet")),
  workload("stateful_set", "stateful_set", TEMPLATE, updated("StatefulSet")),
  workload("job", "job", TEMPLATE, replaced("Job")),
  {
    ...workload("replication_controller", "replication_controller", TEMPLATE, {
      ...replaced("ReplicationController"),
      canIgnore: false,
    }),
    // Provider 1 also takes the fields of the pod's spec in the template itself.
    complete: false,
  },
  workload("cron_job", "cron_job", `spec[].job_template[].${TEMPLATE}`, {
    ...updated("CronJob"),
    updatesSince: "2.2.0",
  }),
  NODE_TAINT,
];

export function findTerraformResource(type: string): TerraformResource | undefined {
  return TERRAFORM_RESOURCES.find(({ types }) => Object.hasOwn(types, type));
}

/** The types that take a list, or get in the way of one. */
const RECEIVERS = [
  ...[...TERRAFORM_RESOURCES, MANIFEST].flatMap(({ types }) => Object.keys(types)),
  ...METADATA_WRITERS,
  ...DOCUMENT_RECEIVERS,
  ...MACHINE_TYPES,
];

/** Whether what a resource of this type is given reaches Kubernetes, and so wants its spelling. */
export function isReceiverOfKubernetes(type: string): boolean {
  return RECEIVERS.includes(type) || type.startsWith("aws_autoscaling_group");
}

/** Whether text may declare a resource that we read. Far cheaper than parsing it. */
export function mentionsReceiver(text: string): boolean {
  return RECEIVERS.some((type) => text.includes(type));
}

const WORKLOAD_TYPES = TERRAFORM_RESOURCES.flatMap(({ workload, types }) => (workload ? Object.keys(types) : []));
/** Matches text that may declare a resource that makes pods. */
export const WORKLOAD_RESOURCE = new RegExp(`"(${[...WORKLOAD_TYPES, HELM_RELEASE].join("|")})"`);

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

/** A misnamed list of taints is still taken for blocks. */
const TAINTS = /(^|_)taints?$/;

/** HCL shows this, but Terraform's JSON syntax leaves it to the schema. */
export function isNestedBlock(type: string, name: string, holdsObjects: boolean): boolean {
  const pool = findPoolResource(type);
  if (pool)
    return poolBlocksOf(pool).has(name) || (TAINTS.test(name) && listsOf(pool).some(({ isBlocks }) => isBlocks));
  if (!holdsObjects) return findTerraformResource(type)?.lists.some(({ path }) => path.includes(name)) ?? false;
  const isArgument = MAP_ARGUMENTS.has(name) || ENTRY_FIELDS.has(name) || MAP_ARGUMENTS_OF.get(name)?.test(type);
  return type.startsWith("kubernetes_") && !isArgument;
}
