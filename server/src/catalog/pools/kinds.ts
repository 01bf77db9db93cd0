// The kinds that make nodes, other than Node itself. A new kind is one more row of `POOL_KINDS`.
import {
  EKS_TAINTS,
  GKE_TAINTS,
  KUBELET_TAINTS,
  NODE_TAINTS,
  POOL_TAINTS,
  TAINT_STRINGS,
  type Dialect,
} from "../dialects";
import {
  AKS,
  autoModePools,
  CAPACITY_TYPE,
  controlPlane,
  EKS,
  eksAdditions,
  GKE,
  gkeAdditions,
  KARPENTER,
  windowsBy,
} from "./platforms";
import { pathOf, paths, place, TRUE, UNSET, where, type Condition, type Kind, type ListPlace } from "../resource";

/** Its schema lets a repeat through, and the controller then never makes the pool ready. */
const PROVISIONER_TAINTS: Dialect = { ...NODE_TAINTS, joint: "appended", validator: "Karpenter" };
const KARPENTER_TAINTS: Dialect = { ...PROVISIONER_TAINTS, neverEmpty: ["value"] };
const EKSCTL_TAINTS: Dialect = { ...POOL_TAINTS, decoder: "eksctl", validator: "eksctl" };
const KOPS_TAINTS: Dialect = {
  ...TAINT_STRINGS,
  joint: "merged",
  decoder: "kOps",
  unknownFieldFate: { is: "unused", by: "kOps" },
};
const BOOTSTRAP_TAINTS: Dialect = { ...NODE_TAINTS, emptyListCounts: true };
const KUBEADM_TAINTS: Dialect = { ...BOOTSTRAP_TAINTS, decoder: "kubeadm" };
const MACHINE_TAINTS: Dialect = {
  ...POOL_TAINTS,
  neverEmpty: ["value"],
  choices: { propagation: ["Always", "OnInitialization"] },
};

const NAME = pathOf("metadata.name");

function karpenter(kind: string, spec: string, labels: string, dialect: Dialect, nameLabel: string): Kind {
  return {
    tool: "Karpenter",
    groups: ["karpenter.sh"],
    kinds: [kind],
    lists: [place(`${spec}.taints`, dialect), { ...place(`${spec}.startupTaints`, dialect), isStartup: true }],
    complete: true,
    pool: {
      name: NAME,
      labels: paths(labels),
      requirements: pathOf(`${spec}.requirements`),
      platform: { ...KARPENTER, nameLabels: [nameLabel] },
    },
  };
}

const EKSCTL_NAME = "alpha.eksctl.io/nodegroup-name";
const EKSCTL_ADDITIONS = [
  { labels: { "alpha.eksctl.io/cluster-name": pathOf("$.metadata.name") } },
  windowsBy("amiFamily"),
];
const EKSCTL_GROUP = {
  name: ["name"],
  labels: [["labels"]],
  open: paths("launchTemplate", "overrideBootstrapCommand", "preBootstrapCommands", "bottlerocket.settings"),
};

/** With no list it has both of the built-in pools. */
const AUTO_MODE = autoModePools(["autoModeConfig"], (listed) => [
  where("enabled", TRUE),
  where("nodePools", new RegExp(`^$|${listed.source}`)),
]);

const EKSCTL: Kind = {
  tool: "eksctl",
  groups: ["eksctl.io"],
  kinds: ["ClusterConfig"],
  lists: [
    place("managedNodeGroups[].taints", EKSCTL_TAINTS),
    place("nodeGroups[].taints", { ...EKSCTL_TAINTS, otherForm: "table", tableTakes: "bare-effect" }),
    place("nodeGroups[].kubeletExtraConfig.registerWithTaints", KUBELET_TAINTS),
  ],
  complete: false,
  pool: [
    {
      ...EKSCTL_GROUP,
      each: pathOf("managedNodeGroups[]"),
      additions: [
        ...EKSCTL_ADDITIONS,
        { when: [where("spot", TRUE)], labels: { [CAPACITY_TYPE]: "SPOT" } },
        { when: [where("spot", /^(false|no|off|)$/i)], labels: { [CAPACITY_TYPE]: "ON_DEMAND" } },
      ],
      platform: { ...EKS, nameLabels: [...EKS.nameLabels, EKSCTL_NAME] },
    },
    {
      ...EKSCTL_GROUP,
      each: pathOf("nodeGroups[]"),
      additions: EKSCTL_ADDITIONS,
      platform: { ...EKS, nameLabels: [EKSCTL_NAME] },
    },
    ...AUTO_MODE,
  ],
};

const KOPS_GPU = { labels: { "kops.k8s.io/gpu": "1" }, taints: ["nvidia.com/gpu:NoSchedule"] };
const HAS_GPU = where("spec.machineType", /^[gp]\d\w*\./);

const KOPS: Kind = {
  tool: "kOps",
  groups: ["kops.k8s.io", "kops"],
  kinds: ["InstanceGroup"],
  lists: [place("spec.taints", KOPS_TAINTS), place("spec.kubelet.taints", KOPS_TAINTS)],
  complete: false,
  pool: {
    when: [where("spec.role", /^(?!Bastion$)/i)],
    name: NAME,
    labels: paths("spec.nodeLabels", "spec.kubelet.nodeLabels"),
    open: paths("spec.additionalUserData"),
    additions: [
      { when: [where("spec.role", /^Node$/i)], labels: { "node-role.kubernetes.io/node": "" } },
      ...controlPlane([where("spec.role", /^(Master|Control-?Plane)$/i)]),
      { ...KOPS_GPU, when: [where("spec.containerd.nvidiaGPU.enabled", TRUE), HAS_GPU] },
      // The Cluster may turn that support on for all of its groups.
      { ...KOPS_GPU, when: [where("spec.containerd.nvidiaGPU.enabled", UNSET), HAS_GPU], dependsOnMore: true },
    ],
    platform: { name: "kOps", nameLabels: ["kops.k8s.io/instancegroup"] },
  },
};

/** `role` tells a control-plane node, which kubeadm taints unless the configuration has a list of its own. */
function kubeadm(kind: string, ...role: readonly Condition[]): Kind {
  return {
    tool: "kubeadm",
    groups: ["kubeadm.k8s.io"],
    kinds: [kind],
    lists: [place("nodeRegistration.taints", KUBEADM_TAINTS)],
    complete: true,
    pool: {
      name: pathOf("nodeRegistration.name"),
      labels: [],
      // A KubeletConfiguration may stand beside it.
      open: true,
      additions: controlPlane(role, [where("nodeRegistration.taints", UNSET)]),
      platform: { name: "kubeadm", nameLabels: [] },
    },
  };
}

/** The pool has the taints of `joinConfiguration`, since `initConfiguration` is for the first node alone. */
function bootstrap(
  group: "bootstrap" | "controlplane",
  kind: string,
  spec: string,
  ...machineLists: readonly string[]
): Kind {
  const listOf = (step: string): ListPlace =>
    place(`${spec}.${step}Configuration.nodeRegistration.taints`, BOOTSTRAP_TAINTS);
  const [init, join] = [listOf("init"), listOf("join")];
  // The default taint is assumed only where neither list is written.
  const isDefault = [init, join].map(({ path }) => ({ path, is: UNSET }));
  return {
    tool: "Cluster API",
    groups: [`${group}.cluster.x-k8s.io`],
    kinds: [kind],
    lists: [init, join, ...machineLists.map((path) => place(path, MACHINE_TAINTS))],
    complete: false,
    pool: {
      name: NAME,
      labels: [],
      taints: [join.path],
      // Its Machines have labels and taints too.
      open: true,
      additions: group === "controlplane" ? controlPlane([], isDefault) : [],
      platform: { name: "kubeadm", nameLabels: [] },
    },
  };
}

function kubeadmControlPlane(kind: string, spec: string): Kind {
  // The first path is that of v1beta1.
  const machines = [`${spec}.machineTemplate.taints`, `${spec}.machineTemplate.spec.taints`];
  return bootstrap("controlplane", kind, `${spec}.kubeadmConfigSpec`, ...machines);
}

function azurePool(kind: string, spec: string): Kind {
  return {
    tool: "Cluster API",
    groups: ["infrastructure.cluster.x-k8s.io"],
    kinds: [kind],
    lists: [place(`${spec}.taints`, { ...POOL_TAINTS, required: ["key", "value", "effect"] })],
    // Its maps of tags and labels have names of their own.
    complete: false,
    pool: { name: pathOf(`${spec}.name`), labels: paths(`${spec}.nodeLabels`), open: true, platform: AKS },
  };
}

export const POOL_KINDS: readonly Kind[] = [
  karpenter(
    "NodePool",
    "spec.template.spec",
    "spec.template.metadata.labels",
    KARPENTER_TAINTS,
    "karpenter.sh/nodepool",
  ),
  // One node, of a pool that has its own row.
  { ...karpenter("NodeClaim", "spec", "metadata.labels", KARPENTER_TAINTS, ""), pool: undefined },
  karpenter("Provisioner", "spec", "spec.labels", PROVISIONER_TAINTS, "karpenter.sh/provisioner-name"),
  EKSCTL,
  KOPS,
  kubeadm("InitConfiguration"),
  kubeadm("JoinConfiguration", where("controlPlane", /./)),
  bootstrap("bootstrap", "KubeadmConfigTemplate", "spec.template.spec"),
  bootstrap("bootstrap", "KubeadmConfig", "spec"),
  kubeadmControlPlane("KubeadmControlPlane", "spec"),
  kubeadmControlPlane("KubeadmControlPlaneTemplate", "spec.template.spec"),
  azurePool("AzureManagedMachinePool", "spec"),
  azurePool("AzureManagedMachinePoolTemplate", "spec.template.spec"),
  {
    tool: "Cluster API",
    groups: ["cluster.x-k8s.io"],
    kinds: ["MachineDeployment", "MachineSet", "MachinePool"],
    lists: [place("spec.template.spec.taints", MACHINE_TAINTS)],
    complete: true,
    // Its bootstrap configuration is another object.
    pool: { name: NAME, labels: [], open: true },
  },
  {
    tool: "Cluster API",
    groups: ["cluster.x-k8s.io"],
    kinds: ["Cluster"],
    hasCommonName: true,
    lists: [],
    complete: false,
    // Its class has labels and taints too.
    pool: paths("spec.topology.workers.machineDeployments[]", "spec.topology.workers.machinePools[]").map((each) => ({
      each,
      name: ["name"],
      labels: [],
      open: true,
    })),
  },
  {
    tool: "Talos",
    groups: [""],
    kinds: ["KubeNodeConfig"],
    lists: [],
    complete: false,
    // It is one of several patches that are merged.
    pool: { labels: paths("labels"), open: true },
  },
  {
    tool: "OpenShift",
    groups: ["machine.openshift.io"],
    kinds: ["MachineSet"],
    lists: [place("spec.template.spec.taints", NODE_TAINTS)],
    complete: true,
    pool: {
      name: NAME,
      labels: paths("spec.template.spec.metadata.labels"),
      additions: [{ labels: { "node-role.kubernetes.io/worker": "" } }],
    },
  },
  {
    tool: "ACK",
    groups: ["eks.services.k8s.aws"],
    kinds: ["Nodegroup"],
    lists: [place("spec.taints", EKS_TAINTS)],
    complete: true,
    pool: {
      name: pathOf("spec.name"),
      labels: paths("spec.labels"),
      open: paths("spec.launchTemplate"),
      additions: [...eksAdditions(pathOf("spec.capacityType")), windowsBy("spec.amiType")],
      platform: EKS,
    },
  },
  {
    tool: "Crossplane",
    groups: ["eks.aws.upbound.io", "eks.aws.m.upbound.io"],
    kinds: ["NodeGroup"],
    lists: [place("spec.forProvider.taint", EKS_TAINTS), place("spec.initProvider.taint", EKS_TAINTS)],
    complete: true,
    pool: {
      name: ["metadata", "annotations", "crossplane.io/external-name"],
      defaultName: NAME,
      labels: paths("spec.forProvider.labels"),
      taints: paths("spec.forProvider.taint"),
      open: paths(
        "spec.forProvider.launchTemplate",
        "spec.initProvider.launchTemplate",
        "spec.initProvider.labels",
        "spec.initProvider.taint",
      ),
      additions: [...eksAdditions(pathOf("spec.forProvider.capacityType")), windowsBy("spec.forProvider.amiType")],
      platform: EKS,
    },
  },
  {
    tool: "Config Connector",
    groups: ["container.cnrm.cloud.google.com"],
    kinds: ["ContainerNodePool"],
    lists: [place("spec.nodeConfig.taint", GKE_TAINTS)],
    complete: true,
    pool: {
      name: pathOf("spec.resourceID"),
      defaultName: NAME,
      labels: paths("spec.nodeConfig.labels"),
      additions: [
        ...gkeAdditions({
          accelerators: pathOf("spec.nodeConfig.guestAccelerator"),
          sandbox: paths("spec.nodeConfig.sandboxConfig.sandboxType"),
          machineType: pathOf("spec.nodeConfig.machineType"),
        }),
        windowsBy("spec.nodeConfig.imageType"),
      ],
      platform: GKE,
    },
  },
];
