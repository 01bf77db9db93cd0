// A pair as a cluster gets it, and as a repository has it. The label `pair` keeps each pod to its own node.
import { stringify } from "yaml";
import type { Pair } from "./pairs";

const CLOUD_EFFECTS = { NoSchedule: "NO_SCHEDULE", NoExecute: "NO_EXECUTE", PreferNoSchedule: "PREFER_NO_SCHEDULE" };

export function nodeOf({ node }: Pair, name: string) {
  const amounts = { pods: "100", cpu: "8", memory: "8Gi", "example.com/gpu": "8" };
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels: { ...node.labels, pair: name } },
    spec: { taints: node.taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect })) },
    status: { capacity: amounts, allocatable: amounts },
  };
}

export function runtimeClassOf({ runtimeClass }: Pair, name: string) {
  return (
    runtimeClass && {
      apiVersion: "node.k8s.io/v1",
      kind: "RuntimeClass",
      metadata: { name },
      handler: "runc",
      scheduling: runtimeClass,
    }
  );
}

export function workloadOf(pair: Pair, name: string) {
  const { kind, nodeSelector, terms, tolerations, runtimeClass, hostNetwork, resource } = pair;
  const metadata = { name, labels: { pair: name } };
  const spec = {
    containers: [{ name: "app", image: "app", resources: resource && { limits: { [resource]: 1 } } }],
    nodeSelector: { ...nodeSelector, pair: name },
    affinity: terms && {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } },
    },
    tolerations,
    runtimeClassName: runtimeClass && name,
    hostNetwork,
  };
  if (kind === "Pod") return { apiVersion: "v1", kind, metadata, spec };
  const template = { metadata: { labels: metadata.labels }, spec };
  return { apiVersion: "apps/v1", kind, metadata, spec: { selector: { matchLabels: metadata.labels }, template } };
}

/** The same pod, tolerating everything. It is scheduled just if the node is selected. */
export function probeOf(pair: Pair, name: string) {
  const pod = workloadOf({ ...pair, kind: "Pod", tolerations: [{ operator: "Exists" }] as Pair["tolerations"] }, name);
  return { ...pod, metadata: { name: `${name}-probe` } };
}

export function filesOf(pair: Pair, name: string): Record<string, string> {
  const [node, runtimeClass] = [nodeOf(pair, name), runtimeClassOf(pair, name)];
  const { labels } = node.metadata;
  const nodePool = {
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name },
    spec: { template: { metadata: { labels }, spec: node.spec } },
  };
  const blocks = pair.node.taints.map(
    ({ key, value, effect }) => `taint {\nkey = "${key}"\nvalue = "${value}"\neffect = "${CLOUD_EFFECTS[effect]}"\n}\n`,
  );
  const group = `resource "aws_eks_node_group" "it" {\nlabels = ${JSON.stringify(labels)}\n${blocks.join("")}}\n`;
  const { writtenAs } = pair.node;
  return {
    ...(writtenAs === "aws_eks_node_group"
      ? { "main.tf": group }
      : { "pool.yaml": stringify(writtenAs === "Node" ? node : nodePool) }),
    ...(runtimeClass && { "class.yaml": stringify(runtimeClass) }),
    "app.yaml": stringify(workloadOf(pair, name)),
  };
}
