// Node labels that a pool need not declare.

export const ARCH = "kubernetes.io/arch";
export const OS = "kubernetes.io/os";

/** The kubelet's flag that labels its node. */
export const LABELS_FLAG = "node-labels";

/** The kubelet, the clouds and node agents label nodes in these domains, and in those below them. */
const SYSTEM_DOMAINS = [
  ...["kubernetes.io", "k8s.io", "karpenter.sh", "k8s.aws", "amazonaws.com", "aws.com", "eksctl.io"],
  ...["cloud.google.com", "gke.io", "azure.com", "digitalocean.com", "linode.com", "scaleway.com", "oraclecloud.com"],
  ...["openshift.io", "x-k8s.io", "cattle.io", "k3s.io", "talos.dev", "nvidia.com", "amd.com", "intel.com"],
];

/** In those domains, but a node has one only if its own pool or platform says so. */
const DECLARED_ONLY =
  /^((node-role|node-restriction)\.kubernetes\.io\/|karpenter\.(sh|k8s\.aws)\/|eks\.amazonaws\.com\/(nodegroup|capacityType)$|alpha\.eksctl\.io\/nodegroup-name$|cloud\.google\.com\/gke-nodepool$|kubernetes\.azure\.com\/(agentpool|scalesetpriority)$|kops\.k8s\.io\/instancegroup$)/;

/** Whether a node may have this label though nothing in its pool says so. */
export function isSystemLabel(key: string): boolean {
  const domain = key.slice(0, Math.max(0, key.indexOf("/")));
  return !DECLARED_ONLY.test(key) && SYSTEM_DOMAINS.some((known) => domain === known || domain.endsWith(`.${known}`));
}

const ORDINARY =
  /^((beta\.)?kubernetes\.io\/(os=linux|arch=amd64)|(topology|failure-domain\.beta)\.kubernetes\.io\/.*|karpenter\.sh\/capacity-type=on-demand|eks\.amazonaws\.com\/capacityType=ON_DEMAND|kubernetes\.azure\.com\/(mode=user|priority=regular))$/i;

/** Whether the nodes of most pools have this label, so that selecting it ties a workload to none that we see. */
export function isOrdinaryLabel(key: string, value: string): boolean {
  return ORDINARY.test(`${key}=${value}`);
}
