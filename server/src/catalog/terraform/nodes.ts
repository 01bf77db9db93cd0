// Signs that Terraform makes nodes, where no row of the catalog describes them.
import { AUTOSCALER_TAG, TAINTS_FLAG } from "../dialects";
import { AUTO_SCALING_GROUP, SCALE_SET } from "../pools/autoscaler";
import type { Scaling } from "../row";
import { CLUSTER_RESOURCES } from "./clusters";
import { POOL_RESOURCES } from "./pool-resources";

/** The arguments, of any resource, that a machine runs as it starts. */
export const USER_DATA = /user_?data|custom_data|cloud_?init|startup_script|^(node_)?metadata$|kubelet_(extra_)?args/;

/** The data sources that put user data together. */
export const SCRIPT_SOURCE = /^((template_)?cloudinit_config|template_file|ct_config)$/;

/** The resources whose tags may reach an Auto Scaling group. */
export const TAGGED_TYPES = ["aws_autoscaling_group", "aws_autoscaling_group_tag", "aws_eks_node_group"];

/** The resources that the autoscaler scales. The user data is in this argument, or else in a launch template. */
export const SCALED_TYPES: ReadonlyMap<string, { readonly scaling: Scaling; readonly userData?: string }> = new Map([
  ["aws_autoscaling_group", { scaling: AUTO_SCALING_GROUP }],
  ["azurerm_linux_virtual_machine_scale_set", { scaling: SCALE_SET, userData: "custom_data" }],
]);

/** It adds a tag to a group that is declared elsewhere. */
export const GROUP_TAG = "aws_autoscaling_group_tag";

/** The data source that makes the configuration of a Talos machine, and the resource that applies it. */
export const TALOS_CONFIGURATION = "talos_machine_configuration";
export const TALOS_APPLY = "talos_machine_configuration_apply";

export const NAMES_TAINTS = new RegExp(`${TAINTS_FLAG}|${AUTOSCALER_TAG.replaceAll(".", "\\.")}`);

/** User data that joins its machine to a cluster. */
export const JOINS_CLUSTER =
  /\/etc\/eks\/|node\.eks\.aws|settings\.kubernetes|\b(kubelet|nodeadm|kubeadm|k3s|rke2|k0s|microk8s)\b|register-with-taints/;

/** It joins EKS, which then gives the node no label or taint of its own. */
export const JOINS_EKS = /\/etc\/eks\/|node\.eks\.aws|\bnodeadm\b/;

/** The start of a line of user data whose next word is a name, an address or a certificate, and so hides no flag. */
export const PLAIN_SETTING =
  /(bootstrap\.sh|name|endpoint|server|url|certificate|authority|[-_]ca|cidr|region|[-_]ip|image|version)["']?[ \t]*[:= ][ \t]*["']?$/i;

export const NODE_GROUP = "aws_eks_node_group";
export const LAUNCH_TEMPLATE = "aws_launch_template";

/** The blocks that lead to a launch template, and the arguments there that name it. */
export const TEMPLATE_REFERENCES = [
  { blocks: ["launch_template"], names: ["id", "name"] },
  {
    blocks: ["mixed_instances_policy", "launch_template", "launch_template_specification"],
    names: ["launch_template_id", "launch_template_name"],
  },
];

/** The tag of a cluster's own machines. */
export const CLUSTER_TAG = "kubernetes.io/cluster/";

const POOL_TYPE =
  /[a-z0-9]_((?<!compute_)node_?(pool|group)|(container|vpc)_worker_pool|machine_pool|(kubernetes|k8s)_?cluster|ocean_(aws|gke|aks)\w*)|rancher2_cluster|rke_cluster|talos_machine_configuration_apply/;

/** The type of a resource that we do not know, and that seems to make nodes. */
export const POOL_LIKE_TYPE = new RegExp(`(${POOL_TYPE.source})$`);

const POOL_ARGUMENT = /(node|agent|worker|machine)_?(group|pool)s?(_config)?$|(^|_)taints$|(node|kubernetes)_labels$/;
const POOL_MODULE =
  /^[^/]+\/(eks|gke|aks|oke)\/[^/]+$|(eks|gke|aks|kubernetes)[-_]cluster(\/|$)|node[-_]?(group|pool)|managedcluster/;

/** Whether a module that we do not know seems to make nodes, by its address and the names of its arguments. */
export function isPoolLikeModule(address: string, names: readonly string[]): boolean {
  return POOL_MODULE.test(address) || names.some((name) => POOL_ARGUMENT.test(name));
}

const POOL_WORDS = new RegExp(
  [
    ...POOL_RESOURCES.map(({ type }) => type),
    ...CLUSTER_RESOURCES.keys(),
    POOL_TYPE.source,
    JOINS_CLUSTER.source,
    CLUSTER_TAG,
    TALOS_CONFIGURATION,
    // The script itself may be in another file.
    "user_?data|custom_data|cloud_?init|startup.script",
    String.raw`(node|agent|worker|machine)_?(group|pool)|(node|kubernetes)_labels`,
    String.raw`source"?\s*[=:]\s*"[^"\n]*(eks|gke|aks|oke|kubernetes|node[-_]?(group|pool)|managedcluster)`,
  ].join("|"),
);

/** Whether a module's text may declare a pool, with taints or none. Far cheaper than parsing it. */
export function mentionsTerraformPool(text: string): boolean {
  return POOL_WORDS.test(text);
}

/** Whether it may hand on a script or a tag that has taints. */
export function mentionsUserData(text: string): boolean {
  return (
    USER_DATA.test(text) ||
    NAMES_TAINTS.test(text) ||
    /aws_autoscaling_group|template_file|metadata"?\s*[=:]/.test(text)
  );
}
