// Why one workload or pod can or cannot be scheduled, as plain data. The editor's view bundles this file.
import type { Cell, GridGap, GridTaint, Heading } from "./grid";

/** The answer for one workload, or for live pods, in clusters where it is the same. A `Place` is as in a `Grid`. */
export interface Why<Place> {
  /** Of the scope, as in a `Grid`. */
  readonly root: string;
  /** Empty if nothing names the cluster. */
  readonly clusters: readonly string[];
  /** Else the files do not say whether it goes to these clusters or to others. */
  readonly isAssigned: boolean;
  /** There are no other pools than these. */
  readonly isComplete: boolean;
  /** As the files declare it. Absent for live pods that no file accounts for. */
  readonly workload?: Subject<Place>;
  /** The live pods that were judged, in place of the workload. */
  readonly pods: readonly LivePod<Place>[];
  /** The name that was asked for, if that is no live pod's but only has the form of one of the workload's pods. */
  readonly podName?: string;
  readonly outcome: Outcome;
  /** The nearest first. Empty for pods that are bound. */
  readonly pools: readonly PoolAnswer<Place>[];
  /** How many nodes are left out of `pools`, since the pod asks for its node by name, as that of a DaemonSet does. */
  readonly untriedNodes: number;
  readonly advice: readonly Advice<Place>[];
}

/** `bound` pods have their node. `unknown`: no pool surely fits, and some may. */
export type Outcome = "bound" | "fits" | "no-fit" | "unknown";

export interface Subject<Place> extends Heading<Place> {
  readonly namespace?: string;
}

export interface LivePod<Place> extends Subject<Place> {
  /** By its owner reference: the Deployment, and not its ReplicaSet. */
  readonly controller?: { readonly kind: string; readonly name?: string };
  /** The node that it is bound to. */
  readonly node?: string;
  /** What the scheduler last said of it, if it is not bound. */
  readonly schedulerMessage?: string;
}

export interface PoolAnswer<Place> extends Heading<Place> {
  /** The names of its nodes, if it is live. */
  readonly nodes: readonly string[];
  readonly verdict: Cell<Place>["verdict"];
  /** If it is not selected: what it lacks, for the term of the affinity that comes nearest. */
  readonly unmet: readonly Unmet<Place>[];
  /** The taints that are not tolerated. Nodes have them even if not selected, since the scheduler's event names them. */
  readonly blockers: readonly Blocker<Place>[];
  /** Empty unless the verdict is `unknown`. */
  readonly gaps: readonly GridGap<Place>[];
}

export interface Unmet<Place> {
  /** As `kubectl get --selector` takes it: `pool=gpu`, `zone in (a,b)`, `!spot`. A node's name has the key `metadata.name`. */
  readonly requirement: string;
  /** What the pool has for that key, in the same form. Absent if it has nothing. */
  readonly found?: string;
  readonly at?: Place;
}

export interface Blocker<Place> extends GridTaint<Place> {
  /** Set if it is a state of the node, which nobody should tolerate. It follows "The node". */
  readonly state?: string;
  /** For a live node's taint, where a pool in the files has it. */
  readonly declaredAt?: Place;
}

/** One thing to do. */
export interface Advice<Place> {
  readonly kind: AdviceKind;
  /** Plain sentences. */
  readonly message: string;
  /** Such steps together are another way than the rest. */
  readonly isAlternative: boolean;
  /** Where to edit. */
  readonly at?: Place;
  /** The tolerations to add, with Kubernetes' field names. */
  readonly tolerations: readonly Readonly<Record<string, string>>[];
  /** The same as changes to the text. Empty where there is no text to edit, or they would show a secret. */
  readonly edits: readonly { readonly at: Place; readonly text: string }[];
}

export type AdviceKind =
  /** Add tolerations. */
  | "tolerate"
  /** Correct a toleration that nearly matches. */
  | "correct"
  /** Change the selector or the pools, since no pool meets it. */
  | "select"
  /** End a state of the nodes, such as a cordon. */
  | "restore"
  /** Leave a pool without taints, for an add-on that takes no toleration. */
  | "untaint"
  /** The files are right, and the live pod is older. */
  | "deploy";
