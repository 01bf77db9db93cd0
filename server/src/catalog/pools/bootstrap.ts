// The settings of eksctl and Talos whose taints are lost on the way to a node.
import { KUBELET_TAINTS, POOL_TAINTS, type Dialect } from "../dialects";
import { pathOf, paths, where, type Bootstrap, type BootstrapCommand, type Path, type WholeTaint } from "../row";

/** As a Node has it, with no empty value. */
export function nodeTaint({ key, value, effect }: WholeTaint): Record<string, string> {
  return { key, ...(value && { value }), effect };
}

/** From `pkg/nodebootstrap` of eksctl. On Amazon Linux 2023 the setting is no script, and is merged with the taints. */
const OVERRIDE: Omit<BootstrapCommand, "passedBy"> = {
  setting: ["overrideBootstrapCommand"],
  call: /\/etc\/eks\/bootstrap\.sh|&\s*\$EKSBootstrapScriptFile/,
  variables: [
    ...["CLUSTER_NAME", "CLUSTER_ID", "CLUSTER_DNS", "API_SERVER_URL", "B64_CLUSTER_CA", "CONTAINER_RUNTIME"],
    ...["NODE_LABELS", "MAX_PODS", "INSTANCE_ID", "INSTANCE_LIFECYCLE", "ENABLE_LOCAL_OUTPOST", "KUBELET_EXTRA_ARGS"],
    ...["EKSBootstrapScriptFile", "EKSClusterName", "APIServerEndpoint", "Base64ClusterCA", "ServiceCIDR"],
    ...["DNSClusterIP", "ContainerRuntime"],
  ],
};

const RUNS_OVERRIDE = [where("amiFamily", /^(?!AmazonLinux2023|Bottlerocket)/i)];

/** For a self-managed group. The taints of a managed one go to the API of EKS. */
export function eksctlBootstrap(taints: Dialect): Bootstrap {
  const overridden = { cause: "own-command", when: RUNS_OVERRIDE } as const;
  return {
    scripts: paths("preBootstrapCommands", "overrideBootstrapCommand"),
    open: paths("bottlerocket.settings"),
    losses: [
      {
        ...overridden,
        setting: ["taints"],
        dialect: taints,
        command: { ...OVERRIDE, passedBy: /KUBELET_(EXTRA_)?ARGS|\$\{?KubeletExtraArgs/i },
      },
      {
        ...overridden,
        cause: "unmerged-config",
        setting: pathOf("kubeletExtraConfig.registerWithTaints"),
        dialect: KUBELET_TAINTS,
        command: { ...OVERRIDE, passedBy: /KUBELET_EXTRA_CONFIG|\/etc\/eksctl\b/ },
      },
    ],
  };
}

/** The scripts that come with the image or with eksctl, and taint no node by themselves. */
export const STOCK_SCRIPTS =
  /\/etc\/eks\/(bootstrap|max-pods-calculator)\.sh|(\b(source)|\.)\s+\/var\/lib\/cloud\/scripts\/eksctl\/bootstrap\.helper\.sh/g;

/** What eksctl's helper script sets to a group's taints, in the form of the kubelet's flag. */
export const EKSCTL_HELPER = { script: "bootstrap.helper.sh", taints: "$NODE_TAINTS" };

export const TALOS_TAINTS: Dialect = {
  ...POOL_TAINTS,
  form: "table",
  tableTakes: "bare-effect",
  decoder: "Talos",
  validator: "Talos",
};

export const TALOS_REGISTERS = "machine.kubelet.extraConfig.registerWithTaints";

/** `join` is the older name of a worker. */
export const TALOS_WORKER = /^(worker|join)$/;

/** The kinds of Cluster API that patch Talos, each with the map that has its patches and its type of machine. */
export const TALOS_PATCHERS: ReadonlyMap<string, Path> = new Map([
  ["TalosConfig", pathOf("spec")],
  ["TalosConfigTemplate", pathOf("spec.template.spec")],
]);

export const TALOS_BOOTSTRAP: Bootstrap = {
  losses: [
    {
      cause: "node-restriction",
      setting: pathOf("machine.nodeTaints"),
      dialect: TALOS_TAINTS,
      when: [where("machine.type", TALOS_WORKER)],
      repairs: [{ setting: pathOf(TALOS_REGISTERS), to: (taints) => taints.map(nodeTaint) }],
    },
  ],
};
