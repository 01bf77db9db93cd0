// Facts about what Terraform applies and then compares with the cluster. If the two differ, the plan never empties.
import type { Data, Patch } from "../../base/edit";
import type { Related, Span } from "../../base/span";
import type { Field, Origin } from "../../base/value";
import type { Dialect, ListKind } from "../../catalog/dialects";
import type { AddedTaint } from "../../catalog/terraform/pool-row";
import type { TypedWorkload } from "../../catalog/terraform/resources";
import type { Entry } from "../lists/entry";
import type { ListSite } from "../lists/list-site";

/** A list that Terraform applies and reads back. */
export interface ManagedList {
  readonly kind: "managed";
  readonly list: ListSite;
  readonly workload: TypedWorkload;
  readonly provider: ProviderInForce;
  readonly exemption: IgnoreChanges;
}

/** A pool whose platform adds a taint that the provider reads back, and that the configuration lacks. */
export interface DriftingPool {
  readonly kind: "drifting-pool";
  readonly at: Origin;
  /** The setting for which the taint is added. */
  readonly cause: Origin;
  readonly added: AddedTaint;
  readonly platform: string;
  /** Present where its version matters. Only its major version is exact. */
  readonly provider?: ProviderInForce & { readonly name: string };
  /** Absent for a module, whose resources are out of reach. */
  readonly exemption?: Exemption;
  /** Writes the taint out. */
  readonly listing?: Patch;
}

/** The way to tell Terraform that a list may come back changed. */
export interface Exemption {
  readonly setting: "ignore_changes" | "computed_fields";
  /** The list as that setting names it. */
  readonly address: string;
  readonly add: () => Patch | undefined;
}

export interface IgnoreChanges extends Exemption {
  /** How much of the list it covers already. */
  readonly ignored: "all" | "entries" | "none";
}

export interface KnownEntries {
  readonly entries: readonly Entry[];
  /** False if there may be others. */
  readonly isComplete: boolean;
}

/** A null, `""` or `[]` in a `kubernetes_manifest`, which the cluster does not give back. */
export interface BlankSite {
  readonly kind: "blank";
  readonly holds: ListKind;
  readonly resourceKind: string;
  readonly provider: ProviderInForce;
  /** The list, or a field of one of its entries. */
  readonly field: Field;
  /** The text to edit: the blank if it is written in its field, else where it enters the manifest. */
  readonly at: Origin;
  /** False for a kind that we do not know, whose schema may leave the entries open. */
  readonly hasSchema: boolean;
  /** Set if deleting the field's text takes it out, and nothing else. */
  readonly removal?: Patch;
  /** Makes the manifest leave out the blank fields of every entry. */
  readonly filter?: Patch;
  /** Absent where it would not help. */
  readonly exemption?: Exemption;
}

/** A bare Pod, all of whose tolerations are in sight, and which Terraform compares with what admission makes of them. */
export interface AdmittedPod {
  readonly kind: "pod";
  readonly form: "blocks" | "manifest";
  readonly provider: ProviderInForce;
  readonly dialect: Dialect;
  readonly entries: readonly Entry[];
  /** Absent if it has no list. */
  readonly list?: Origin;
  /** Its tolerations are known only if the configuration defines the class. */
  readonly runtimeClass?: { readonly at: Origin; readonly defined?: RuntimeClass };
  /** The extended resources that it asks for. */
  readonly resources: readonly Field[];
  /** A cluster in the configuration that is known to add tolerations for those. */
  readonly cluster?: { readonly service: string; readonly at: Span };
  readonly exemption: Exemption;
  readonly append: (entries: readonly Data[]) => Patch | undefined;
}

export interface RuntimeClass {
  readonly name: string;
  readonly entries: readonly Entry[];
  readonly at: Span;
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

/** The resources of one root module that are known to write to the same node. */
export interface ManagedNode {
  readonly kind: "node";
  /** For messages: a name in quotes, or the reference that gives it. */
  readonly name: string;
  readonly provider: ProviderInForce;
  /** In the order of the plan. */
  readonly taintWriters: readonly TaintWriter[];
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

export interface TaintWriter extends NodeWriter, KnownEntries {
  readonly forces: boolean | undefined;
  readonly ignoresChanges: boolean;
  /** Whether Terraform is known to apply the two in no set order. */
  readonly races: (other: TaintWriter) => boolean;
  readonly setManager: (name: string) => Patch | undefined;
  /** Leaves one resource with the taints of both. */
  readonly mergeInto: (other: TaintWriter, hasOtherManager: boolean) => Patch | undefined;
}
