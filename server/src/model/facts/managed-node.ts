import type { Patch } from "../../base/edit";
import type { Origin } from "../../base/value";
import type { KnownEntries, ProviderInForce } from "./managed-list";

/** The resources of one root module that are known to write to the same node. */
export interface ManagedNode {
  readonly kind: "node";
  /** For messages: a name in quotes, or the reference that gives it. */
  readonly name: string;
  readonly provider: ProviderInForce;
  /** In the order of the plan. */
  readonly tainters: readonly Tainter[];
  /** Those that write its labels or annotations. */
  readonly others: readonly NodeWriter[];
}

/** One instance of a resource. What is unknown is undefined. */
export interface NodeWriter {
  readonly address: string;
  /** The head of its block, which instances share. */
  readonly at: Origin;
  readonly manager: string | undefined;
}

export interface Tainter extends NodeWriter, KnownEntries {
  readonly forces: boolean | undefined;
  readonly ignoresChanges: boolean;
  /** Whether Terraform is known to apply the two in no set order. */
  readonly races: (other: Tainter) => boolean;
  readonly setManager: (name: string) => Patch | undefined;
  /** Leaves one resource with the taints of both. `hasRival` says that their field managers differ. */
  readonly mergeInto: (other: Tainter, hasRival: boolean) => Patch | undefined;
}
