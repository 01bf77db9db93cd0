// The tools that make nodes from a YAML document.
import {
  CLOUD_EFFECTS,
  type Dialect,
  KARPENTER_TAINTS,
  KUBEADM_TAINTS,
  KUBELET_TAINTS,
  NODE_TAINTS,
  POOL_TAINTS,
  TAINT_STRINGS,
} from "./dialects";
import { type Kind, type KindlessDocument, place } from "./resource";

const PROVISIONER: Dialect = { ...KARPENTER_TAINTS, neverEmpty: [] };
const EKSCTL: Dialect = { ...POOL_TAINTS, decoder: "eksctl", validator: "eksctl" };
const EKSCTL_UNMANAGED: Dialect = { ...EKSCTL, otherForm: "table", tableTakes: "bare-effect" };
const KOPS: Dialect = { ...TAINT_STRINGS, joint: "merged", decoder: "kOps", unknownFieldFate: "kOps does not use it" };
const BOOTSTRAP: Dialect = { ...KUBEADM_TAINTS, decoder: NODE_TAINTS.decoder };
const MACHINE: Dialect = {
  ...POOL_TAINTS,
  neverEmpty: ["value"],
  choices: { propagation: ["Always", "OnInitialization"] },
};
const EKS: Dialect = { ...POOL_TAINTS, effects: CLOUD_EFFECTS, longestKey: 63, mostEntries: 50, validator: "EKS" };
const GKE: Dialect = { ...POOL_TAINTS, effects: CLOUD_EFFECTS, required: ["key", "value", "effect"], validator: "GKE" };
const K3S: Dialect = { ...TAINT_STRINGS, otherForm: "joined", joint: "appended" };
const TALOS: Dialect = { ...POOL_TAINTS, form: "table", tableTakes: "bare-effect", decoder: "Talos", validator: "Talos" };
const KUBESPRAY: Dialect = { ...TAINT_STRINGS, decoder: "kubectl taint", validator: "kubectl taint" };

function bootstrap(group: string, kind: string, spec: string): Kind {
  const lists = ["init", "join"].map((step) => place(`${spec}.${step}Configuration.nodeRegistration.taints`, BOOTSTRAP));
  return { tool: "Cluster API", groups: [`${group}.cluster.x-k8s.io`], kinds: [kind], lists, complete: false };
}

export const POOL_KINDS: readonly Kind[] = [
  {
    tool: "Karpenter",
    groups: ["karpenter.sh"],
    kinds: ["Provisioner"],
    lists: [place("spec.taints", PROVISIONER), place("spec.startupTaints", PROVISIONER)],
    complete: true,
  },
  {
    tool: "eksctl",
    groups: ["eksctl.io"],
    kinds: ["ClusterConfig"],
    lists: [
      place("managedNodeGroups[].taints", EKSCTL),
      place("nodeGroups[].taints", EKSCTL_UNMANAGED),
      place("nodeGroups[].kubeletExtraConfig.registerWithTaints", KUBELET_TAINTS),
    ],
    complete: false,
  },
  {
    tool: "kOps",
    groups: ["kops.k8s.io", "kops"],
    kinds: ["InstanceGroup"],
    lists: [place("spec.taints", KOPS), place("spec.kubelet.taints", KOPS)],
    complete: false,
  },
  bootstrap("bootstrap", "KubeadmConfigTemplate", "spec.template.spec"),
  bootstrap("bootstrap", "KubeadmConfig", "spec"),
  bootstrap("controlplane", "KubeadmControlPlane", "spec.kubeadmConfigSpec"),
  {
    tool: "Cluster API",
    groups: ["cluster.x-k8s.io"],
    kinds: ["MachineDeployment"],
    lists: [place("spec.template.spec.taints", MACHINE)],
    complete: true,
  },
  {
    tool: "OpenShift",
    groups: ["machine.openshift.io"],
    kinds: ["MachineSet"],
    lists: [place("spec.template.spec.taints", NODE_TAINTS)],
    complete: true,
  },
  {
    tool: "ACK",
    groups: ["eks.services.k8s.aws"],
    kinds: ["Nodegroup"],
    lists: [place("spec.taints", EKS)],
    complete: true,
  },
  {
    tool: "Crossplane",
    groups: ["eks.aws.upbound.io", "eks.aws.m.upbound.io"],
    kinds: ["NodeGroup"],
    lists: [place("spec.forProvider.taint", EKS), place("spec.initProvider.taint", EKS)],
    complete: true,
  },
  {
    tool: "Config Connector",
    groups: ["container.cnrm.cloud.google.com"],
    kinds: ["ContainerNodePool"],
    lists: [place("spec.nodeConfig.taint", GKE)],
    complete: true,
  },
];

export const KINDLESS_DOCUMENTS: readonly KindlessDocument[] = [
  { tool: "k3s", name: "k3s configuration", lists: [place("node-taint", K3S), place("node-taint+", K3S)], complete: false },
  { tool: "Talos", name: "Talos configuration", lists: [place("machine.nodeTaints", TALOS)], complete: false },
  {
    tool: "Kubespray",
    name: "Kubespray inventory",
    lists: [place("node_taints", KUBESPRAY)],
    complete: false,
    variables: /[\\/]((group|host)_vars[\\/]|inventory|inventories[\\/]|hosts\.ya?ml$)/,
  },
];
