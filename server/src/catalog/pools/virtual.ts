// Nodes that are no machines: a service runs each pod by itself, and runs no pods of DaemonSets.
import type { Path, PoolShape } from "../row";

export interface VirtualNodes {
  /** What to call them in a message. */
  readonly name: string;
  /** The taint that each has, with NoSchedule. With no value, it has the name of its provider. */
  readonly taint: { readonly key: string; readonly value?: string };
  /** The label by which an affinity keeps pods off them. */
  readonly label: { readonly key: string; readonly value: string };
}

const COMPUTE_TYPE = { key: "eks.amazonaws.com/compute-type", value: "fargate" };

const FARGATE: VirtualNodes = { name: "Fargate nodes", taint: COMPUTE_TYPE, label: COMPUTE_TYPE };

const VIRTUAL_KUBELET: VirtualNodes = {
  name: "virtual nodes",
  taint: { key: "virtual-kubelet.io/provider" },
  label: { key: "type", value: "virtual-kubelet" },
};

export const VIRTUAL_NODES: readonly VirtualNodes[] = [FARGATE, VIRTUAL_KUBELET];

function shapeOf({ taint, label }: VirtualNodes, platform: string, value = taint.value ?? ""): PoolShape {
  return {
    isVirtual: true,
    additions: [{ labels: { [label.key]: label.value }, taints: [`${taint.key}=${value}:NoSchedule`] }],
    platform: { name: platform, nameLabels: [] },
  };
}

/** `name` is the setting that names the profile. */
export function fargateProfile(name: Path, each?: Path): PoolShape {
  return { ...shapeOf(FARGATE, "Fargate"), each, name };
}

/** The node that stands for Azure Container Instances. */
export function aciConnector(each: Path): PoolShape {
  return { ...shapeOf(VIRTUAL_KUBELET, "AKS", "azure"), each, defaultName: "virtual-node-aci-linux" };
}
