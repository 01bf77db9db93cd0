import type { Workload } from "../catalog/terraform";
import type { Patch } from "../values/edit";
import type { Related } from "../values/span";
import type { ListSite } from "./site";

/** A list that Terraform applies and reads back. */
export interface ManagedList {
  readonly kind: "managed";
  readonly list: ListSite;
  readonly workload: Workload;
  readonly provider: ProviderInForce;
  /** How much of the list `ignore_changes` covers. */
  readonly ignored: "all" | "entries" | "none";
  /** The list as `ignore_changes` names it. */
  readonly address: string;
  readonly ignore: () => Patch | undefined;
}

/** The version of a provider that a root module runs with. */
export interface ProviderInForce {
  readonly version: string;
  readonly basis: "setting" | "lock" | "constraints" | "newest";
  /** Where the lock file or the constraints say so. */
  readonly evidence: readonly Related[];
  /** Older releases that may be installed all the same, since nothing pins one. Oldest first. */
  readonly alsoAllowed: readonly string[];
  /** Makes the constraints demand at least this version. */
  readonly raise: (floor: string) => Patch | undefined;
}
