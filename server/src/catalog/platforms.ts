// What makes an object a pool of nodes, and what its platform adds to them.
import type { Path } from "./resource";

/** Where a kind keeps its pools. Their taints are those of its lists that lie inside them. */
export interface PoolShape {
  /** The maps that are pools. Without it the object is one. The other paths start there. */
  readonly each?: Path;
  readonly name?: Path;
  readonly labels: readonly Path[];
  /** Entries of `key`, `operator` and `values`, among which the platform chooses as pods need. */
  readonly requirements?: Path;
  readonly platform?: Platform;
}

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
