// What the API server adds to a Pod as it is created.

/** DefaultTolerationSeconds, which is on everywhere. A cluster may set other seconds. */
export const DEFAULT_TOLERATIONS = {
  plugin: "DefaultTolerationSeconds",
  keys: ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"],
  effect: "NoExecute",
  seconds: "300",
};

export function isExtendedResource(name: string): boolean {
  return name.includes("/") && !name.includes("kubernetes.io/");
}

export interface ClusterService {
  readonly name: string;
  /** Of resources and data sources. */
  readonly types: readonly string[];
  /** Matches the `source` of its well-known module, in the registry or in git. */
  readonly module: RegExp;
}

/** The services that switch ExtendedResourceToleration on. */
export const TOLERATING_SERVICES: readonly ClusterService[] = [
  {
    name: "EKS",
    types: ["aws_eks_cluster", "aws_eks_cluster_auth"],
    module: /terraform-aws-modules\/(eks\/aws|terraform-aws-eks)(?![\w-])/i,
  },
  {
    name: "GKE",
    types: ["google_container_cluster"],
    module: /terraform-google-modules\/(kubernetes-engine\/google|terraform-google-kubernetes-engine)(?![\w-])/i,
  },
  {
    name: "AKS",
    types: ["azurerm_kubernetes_cluster"],
    module: /\bAzure\/(aks\/azurerm|terraform-azurerm-aks)(?![\w-])/i,
  },
];
