// What the Nodes of a running cluster say about their pools, and about nodes that are not there yet.
import { paths, type Platform } from "../row";
import { AKS, EKS, GKE, KARPENTER } from "./platforms";

/** Only the API server and the kubelet write these. */
export const SERVER_FIELDS = paths(
  ...["metadata.uid", "metadata.resourceVersion", "metadata.creationTimestamp", "status.conditions"],
);

/** A node is of the first platform that has one of its `nameLabels` there. */
export const NODE_PLATFORMS: readonly Platform[] = [GKE, AKS, EKS, KARPENTER];

/** The labels whose value is the name of a node's pool, the most telling first. */
export const POOL_NAME_LABELS: readonly string[] = [
  ...["karpenter.sh/nodepool", "karpenter.sh/provisioner-name", "alpha.eksctl.io/nodegroup-name"],
  ...NODE_PLATFORMS.flatMap(({ nameLabels }) => nameLabels),
  ...["kops.k8s.io/instancegroup", "doks.digitalocean.com/node-pool", "k8s.scaleway.com/pool-name"],
  ...["lke.linode.com/pool-id", "worker.gardener.cloud/pool", "eks.amazonaws.com/compute-type"],
];

/** The system labels that set pools apart. The others, such as the zone, differ within one. */
export const POOL_WIDE_LABEL = /^kubernetes\.io\/(os|arch|role)$/;

export const ROLE_LABEL = /^node-role\.kubernetes\.io\/(.+)/;

/** Labels that Karpenter chooses for each node. */
export const PER_NODE_LABEL = /^karpenter\./;

/**
 * Signs that the cluster gets nodes of other kinds as pods need them. Each is tried on a node's name, on its labels and
 * annotations as `key=value`, and on the keys of its taints.
 */
export const GROWS_BY_ITSELF = new RegExp(
  [
    // Auto Mode, Fargate, and AKS node auto-provisioning.
    String.raw`eks\.amazonaws\.com/compute-type=(auto|fargate)$`,
    String.raw`karpenter\.azure\.com/`,
    // Autopilot, and GKE node auto-provisioning.
    "gk3-",
    String.raw`cloud\.google\.com/gke-nodepool=nap-`,
    // The autoscaler may have a pool at zero nodes.
    String.raw`(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$`,
    String.raw`(k8s\.io/cluster-autoscaler|cluster-autoscaler\.kubernetes\.io)/`,
    String.raw`(provisioner|scheduling)\.cast\.ai/`,
    String.raw`spotinst\.io/`,
  ]
    .map((sign) => `^${sign}`)
    .join("|"),
);

/** The same for Karpenter, whose NodePools may be in the files. */
export const MADE_BY_KARPENTER = /^karpenter\.sh\/(nodepool|provisioner-name)=/;
