// Taints that are declared, and never arrive where they are meant to.
import type { Patch } from "../../base/edit";
import type { Span } from "../../base/span";
import type { Origin } from "../../base/value";
import type { LossCause, WholeTaint } from "../../catalog/row";

export type IneffectiveSite = LostTaints | TaintsOfNoPool | AutoscalerTag;

/** Taints in a setting that has no effect on the pool's nodes. */
export interface LostTaints {
  readonly kind: "lost-taints";
  readonly at: Origin;
  readonly cause: LossCause;
  readonly setting: string;
  readonly taints: readonly WholeTaint[];
  /** The other settings that have this effect. */
  readonly causedAt: readonly Span[];
  /** Best first. */
  readonly repairs: readonly LossRepair[];
}

export interface LossRepair {
  /** Turn the setting on, give it the taints, or have the command in it pass them on. */
  readonly is: "switch" | "move" | "pass";
  readonly setting: string;
  readonly patch: Patch | undefined;
}

/** Taints that a module looks up by the name of a pool, under a name that no pool has. */
export interface TaintsOfNoPool {
  readonly kind: "taints-of-no-pool";
  readonly at: Origin;
  readonly name: string;
  readonly pools: readonly string[];
  /** The pool that seems to be meant. */
  readonly meant: string | undefined;
  readonly rename: Patch | undefined;
}

/** The tags of a group that scales from zero tell the autoscaler of other taints than its nodes have. */
export interface AutoscalerTag {
  readonly kind: "autoscaler-tag";
  readonly at: Origin;
  /** The taint of the nodes, with the tag that it needs. Absent for a tag that stands for no taint. */
  readonly wanted?: { readonly taint: WholeTaint; readonly at: Origin; readonly name: string; readonly value: string };
  /** The name that the tag has. Absent if it is missing. */
  readonly written?: string;
  /** The setting that lets the group be empty. */
  readonly emptyAt: Span | undefined;
  readonly repair: Patch | undefined;
}
