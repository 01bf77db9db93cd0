// What makes an object a pool of nodes.
import { pathOf, type Path } from "./path";

/**
 * Where a kind keeps its pools. Paths start at the pool, or at the whole object if their first step is `ROOT`. In them,
 * `EACH` is the one entry of a list, as for a Terraform block that may be given once.
 */
export interface PoolShape {
  /** The maps that are pools. Without it the object is one. */
  readonly each?: Path;
  /** It is no pool if one of these is known to fail. */
  readonly when?: readonly Condition[];
  readonly name?: Path;
  /** What it is called where `name` is not set: another setting, or a name that the platform gives it. */
  readonly defaultName?: Path | string;
  /** Maps of labels, or `key=value` strings. The kubelet's `node-labels` argument counts wherever it is in the pool. */
  readonly labels: readonly Path[];
  /** Entries of `key`, `operator` and `values`, among which the platform chooses as pods need. */
  readonly requirements?: Path;
  /** The lists that hold its taints. Without it, all of the kind's lists that lie inside it. */
  readonly taints?: readonly Path[];
  /** It may get other labels and taints from what we do not read: always, or once one of these settings is made. */
  readonly open?: true | readonly Path[];
  readonly additions?: readonly Addition[];
  readonly platform?: Platform;
}

export const ROOT = "$";

export interface Condition {
  readonly path: Path;
  /** It is tried on a scalar's text, on `[a,b]` for a list, on `{}` or `{…}` for a map, and on "" for what is not set. */
  readonly is: RegExp;
}

export const UNSET = /^$/;
export const SET = /^(?!(\[\]|\{\}|false|0)$)./;
export const TRUE = /^(true|yes|on)$/i;

/** What the platform gives the nodes, if all conditions hold. What the pool says itself comes first. */
export interface Addition {
  readonly when?: readonly Condition[];
  /** A path stands for the value of that setting. */
  readonly labels?: Readonly<Record<string, string | Path>>;
  /** As `key=value:Effect`. */
  readonly taints?: readonly string[];
  /** Whether it adds them also depends on something outside the object. */
  readonly isDoubtful?: boolean;
  /** So few pools meet the conditions that one whose settings are unknown is taken not to. */
  readonly isRare?: boolean;
  /** It adds them only if the cluster already has a pool for which the conditions fail. */
  readonly needsPlainPool?: boolean;
}

export function paths(...texts: readonly string[]): readonly Path[] {
  return texts.map(pathOf);
}

export function where(path: string, is: RegExp): Condition {
  return { path: pathOf(path), is };
}

export interface Platform {
  readonly name: string;
  /** The labels that it gives the pool's name. */
  readonly nameLabels: readonly string[];
  /** Labels that it gives any value that a pod asks for, unless the pool says otherwise. */
  readonly chooses?: RegExp;
  /** Whether its clusters run ExtendedResourceToleration. Elsewhere that is unknown. */
  readonly toleratesResources?: boolean;
  /** A pod that selects the label, with that value if one is named, is given a toleration of the taint's key. */
  readonly toleratesSelected?: readonly { readonly label: string; readonly value?: string; readonly taint: string }[];
}
