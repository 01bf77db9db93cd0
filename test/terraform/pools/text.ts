// Resources and calls that make nodes, with only what bears on their taints.
import { block } from "../project";

export const resource = (type: string, ...members: string[]): string => block(`resource "${type}" "a"`, ...members);

/** Blocks inside each other. */
export const nested = (path: string, ...members: string[]): string[] =>
  path.split(".").reduceRight((inner, type) => (type ? [block(type, ...inner)] : inner), members);

export const fields = (effect: string, value = '"web"'): string[] => [
  'key    = "team"',
  `value  = ${value}`,
  `effect = ${effect}`,
];

export const entry = (effect = '"NO_SCHEDULE"', value = '"web"'): string =>
  `{ key = "team", value = ${value}, effect = ${effect} }`;

export const required = (name: string, version: string): string =>
  block("terraform", block("required_providers", `${name} = { source = "hashicorp/${name}", version = "${version}" }`));

export const call = (source: string, version: string | undefined, ...members: string[]): string =>
  block('module "a"', `source = "${source}"`, ...(version ? [`version = "${version}"`] : []), ...members);

export const EKS = "terraform-aws-modules/eks/aws";
export const GKE = "terraform-google-modules/kubernetes-engine/google";
export const AKS = "Azure/aks/azurerm";

export const GROUP = "aws_eks_node_group";
export const GKE_POOL = "google_container_node_pool";
export const GKE_CLUSTER = "google_container_cluster";
export const AKS_POOL = "azurerm_kubernetes_cluster_node_pool";
export const AKS_CLUSTER = "azurerm_kubernetes_cluster";

/** It keeps a cluster's add-ons from being stranded. */
export const PLAIN_POOL = block(`resource "${GKE_POOL}" "plain"`);

export const object = (name: string, ...members: string[]): string => block(`${name} =`, ...members);

export const groups = (...members: string[]): string => object("eks_managed_node_groups", object("web", ...members));

export const tf = (...blocks: string[]) => ({ "main.tf": blocks.join("\n") });
