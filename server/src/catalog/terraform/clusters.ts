// The resources and public modules that make a cluster, and what can give one more nodes than its pools have.
import { SET, TRUE, where, type Condition } from "../row";

export interface ClusterRow {
  /** The arguments that may hold its name. */
  readonly names: readonly string[];
  /** Set if the catalog has every kind of pool that it takes. With any of these it gets other nodes too. */
  readonly opens?: readonly Condition[];
  /** Whose built-in add-ons it has. */
  readonly platform?: string;
  /** It has them only while this argument is not false, and for a module only in these versions. */
  readonly builtInIf?: { readonly argument: string; readonly versions?: string };
}

const NAME = ["name"];
const CLUSTER_NAME = ["cluster_name", "name"];

const BOOTSTRAP = "bootstrap_self_managed_addons";

const AUTO = /^Auto$/;

/** `step` follows each name that is a block in a resource, and an object in a module. */
function gke(step: "[]" | ""): ClusterRow {
  const autoscaling = ["enabled", "default_compute_class_enabled", "enable_default_compute_class"];
  const switches = ["enable_autopilot", ...autoscaling.map((name) => `cluster_autoscaling${step}.${name}`)];
  return { names: NAME, platform: "GKE", opens: switches.map((path) => where(path, TRUE)) };
}

export const CLUSTER_RESOURCES: ReadonlyMap<string, ClusterRow> = new Map<string, ClusterRow>([
  [
    "aws_eks_cluster",
    {
      names: NAME,
      opens: [where("compute_config[].enabled", TRUE), where("remote_network_config", SET)],
      platform: "EKS",
      builtInIf: { argument: BOOTSTRAP },
    },
  ],
  ["azurerm_kubernetes_cluster", { names: NAME, opens: [where("node_provisioning_profile[].mode", AUTO)] }],
  ["digitalocean_kubernetes_cluster", { names: NAME, opens: [], platform: "DigitalOcean" }],
  ["google_container_cluster", gke("[]")],
  ["google_container_aws_cluster", { names: NAME, opens: [] }],
  ["linode_lke_cluster", { names: ["label"], opens: [where("external_pool_tags", SET)] }],
  ["ovh_cloud_project_kube", { names: NAME, opens: [] }],
  ["scaleway_k8s_cluster", { names: NAME, opens: [where("type", /^multicloud/)] }],
  ...[
    "alicloud_cs_managed_kubernetes",
    "civo_kubernetes_cluster",
    "exoscale_sks_cluster",
    "google_container_azure_cluster",
    "google_gkeonprem_bare_metal_admin_cluster",
    "google_gkeonprem_bare_metal_cluster",
    "google_gkeonprem_vmware_cluster",
    "ibm_container_cluster",
    "ibm_container_vpc_cluster",
    "oci_containerengine_cluster",
    "openstack_containerinfra_cluster_v1",
    "rancher2_cluster",
    "rancher2_cluster_v2",
    "yandex_kubernetes_cluster",
  ].map((type) => [type, { names: NAME }] as const),
  ["rke_cluster", { names: CLUSTER_NAME }],
  ["vultr_kubernetes", { names: ["label"] }],
]);

const EKS_MODULE = /^terraform-aws-modules\/eks\/aws$/;

/** Before version 21 these arguments begin with `cluster_`. */
const EKS_MODULE_OPENS = ["", "cluster_"].flatMap((prefix) => [
  where(`${prefix}compute_config.enabled`, TRUE),
  where(`${prefix}remote_network_config`, SET),
]);

const AKS_MODULE_OPENS = [where("aci_connector_linux_enabled", TRUE), where("node_provisioning_profile.mode", AUTO)];

/** By their addresses in the registry, in lower case, with one slash before a folder. The first that matches counts. */
const CLUSTER_MODULES: readonly (readonly [RegExp, ClusterRow])[] = [
  [
    EKS_MODULE,
    {
      names: CLUSTER_NAME,
      opens: EKS_MODULE_OPENS,
      platform: "EKS",
      builtInIf: { argument: BOOTSTRAP, versions: "< 21" },
    },
  ],
  [/^cloudposse\/eks-cluster\/aws$/, { names: [] }],
  [
    /^terraform-google-modules\/kubernetes-engine\/google\/modules\/[\w-]*autopilot[\w-]*-cluster$/,
    { names: NAME, opens: [where("name", /^/)] },
  ],
  [/^terraform-google-modules\/kubernetes-engine\/google(\/modules\/[\w-]+-cluster(-update-variant)?)?$/, gke("")],
  [/^azure\/aks\/azurerm(\/v4)?$/, { names: CLUSTER_NAME, opens: AKS_MODULE_OPENS }],
  [/^azure\/avm-(res-containerservice-managedcluster|ptn-aks-production)\/azurerm$/, { names: NAME }],
  [/^oracle-terraform-modules\/oke\/oci$/, { names: CLUSTER_NAME }],
  [/^kube-hetzner\/kube-hetzner\/hcloud$/, { names: CLUSTER_NAME }],
];

/** The arguments with which such a module is told to make nothing. */
export const CREATE_SWITCHES = ["create", "create_eks", "create_cluster", "enabled"];

/** Undefined if the module is not known to make a cluster. */
export function findClusterModule(address: string): ClusterRow | undefined {
  return CLUSTER_MODULES.find(([pattern]) => pattern.test(address))?.[1];
}

/** Resources that may make nodes, with nothing in them to show it. */
export const MAY_MAKE_NODES = [
  ...["aws_autoscaling_group", "aws_cloudformation_stack"],
  ...["azapi_resource", "azurerm_resource_group_template_deployment"],
];

/** The public modules that often stand beside a cluster, and give it no nodes but through Karpenter. */
export const MAKES_NO_NODES = new RegExp(
  [
    "terraform-aws-modules/(?!(eks|autoscaling|ec2-instance)/)",
    "terraform-aws-modules/eks/aws/modules/(karpenter|aws-auth)$",
    "aws-ia/(vpc|eks-blueprints-addons?)/",
    "terraform-google-modules/(?!(kubernetes-engine|gcloud)/)",
    "terraform-google-modules/kubernetes-engine/google/modules/(auth|workload-identity)$",
    "azure/(naming|network|vnet|subnets|avm-res-(network|keyvault|resources|managedidentity|containerregistry)-\\w+)/",
    "cloudposse/(label|vpc|dynamic-subnets)/",
  ]
    .map((address) => `^${address}`)
    .join("|"),
);

export const ADD_ON_RESOURCE = "aws_eks_addon";

/** The argument of that resource, and of each add-on in a module's map. */
export const ADD_ON_CONFIGURATION = "configuration_values";

/** The arguments of a public module that map the name of each EKS add-on to its settings. */
export function findAddOnMaps(address: string): readonly string[] {
  if (EKS_MODULE.test(address)) return ["addons", "cluster_addons"];
  return address === "aws-ia/eks-blueprints-addons/aws" ? ["eks_addons"] : [];
}
