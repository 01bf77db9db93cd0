// What each platform adds to the nodes of a pool.
import { ARCH } from "./labels";
import { type Addition, type Condition, SET, UNSET } from "./pool-shape";
import type { Path } from "./resource";

export interface Platform {
  readonly name: string;
  /** The labels that it gives the pool's name. */
  readonly nameLabels: readonly string[];
  /** Labels that it gives any value that a pod asks for, unless the pool says otherwise. */
  readonly chooses?: RegExp;
  /** Whether its clusters run ExtendedResourceToleration. Elsewhere that is unknown. */
  readonly toleratesResources?: boolean;
  /** Whether a pod that selects Arm nodes is given the toleration for them. */
  readonly toleratesArm?: boolean;
}

export const KARPENTER: Platform = {
  name: "Karpenter",
  nameLabels: ["karpenter.sh/nodepool"],
  chooses:
    /^(kubernetes\.io\/(os|arch)$|(topology|node)\.kubernetes\.io\/|karpenter\.sh\/capacity-type$|karpenter\.(k8s\.aws|azure\.com)\/)/,
  toleratesResources: true,
};

export const EKS: Platform = { name: "EKS", nameLabels: ["eks.amazonaws.com/nodegroup"], toleratesResources: true };

export const GKE: Platform = {
  name: "GKE",
  nameLabels: ["cloud.google.com/gke-nodepool"],
  toleratesResources: true,
  toleratesArm: true,
};

export const CAPACITY_TYPE = "eks.amazonaws.com/capacityType";

/** `setting` holds `ON_DEMAND` or `SPOT`. */
export function eksAdditions(setting: Path): Addition[] {
  return [
    { when: [{ path: setting, is: SET }], labels: { [CAPACITY_TYPE]: setting } },
    { when: [{ path: setting, is: UNSET }], labels: { [CAPACITY_TYPE]: "ON_DEMAND" } },
  ];
}

export function gkeAdditions(settings: Readonly<Record<"accelerators" | "sandbox" | "machineType", Path>>): Addition[] {
  const { accelerators, sandbox, machineType } = settings;
  return [
    { when: [{ path: accelerators, is: SET }], taints: ["nvidia.com/gpu=present:NoSchedule"] },
    {
      when: [{ path: sandbox, is: /^gvisor$/i }],
      labels: { "sandbox.gke.io/runtime": "gvisor" },
      taints: ["sandbox.gke.io/runtime=gvisor:NoSchedule"],
    },
    {
      when: [{ path: machineType, is: /^(t2a|c4a|n4a|a4x)-/ }],
      labels: { [ARCH]: "arm64" },
      taints: [`${ARCH}=arm64:NoSchedule`],
    },
  ];
}

const CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

/** The label of a control-plane node, and its taint where `taintedWhen` holds too. */
export function controlPlane(when: readonly Condition[], taintedWhen: readonly Condition[] = []): Addition[] {
  return [
    { when, labels: { [CONTROL_PLANE]: "" } },
    { when: [...when, ...taintedWhen], taints: [`${CONTROL_PLANE}:NoSchedule`] },
  ];
}
