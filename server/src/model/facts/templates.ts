// What is wrong with a template, or between a template and its inputs, whatever the entries are.
import type { Patch } from "../../base/edit";
import type { Field, Origin } from "../../base/value";
import type { ListKind } from "../../catalog/dialects";
import type { ExpectedLocation } from "../lists/expected-location";

export type TemplateSite = BrokenListSite | MarginSite | RootlessSite | GuardSite | ForeignSite | UnreadSite | BareSite;

/** An edit that has been tried, by rendering the template with it. That of a margin is only a guess, and is marked risky. */
export interface Repair {
  /** Words that can start a sentence, such as "add toYaml". */
  readonly title: string;
  readonly patch: Patch;
}

/** Where a template ruins a well-formed list. */
export interface BrokenListSite {
  readonly kind: "broken-list";
  /** Helm, if not given. */
  readonly tool?: "Terraform";
  readonly at: Origin;
  /** The inputs whose lists it ruins. A helper or a loop prints several. */
  readonly names: readonly string[];
  readonly holds: ListKind;
  readonly damage: Damage;
  /** It is ruined with the values in force, and not only once it has entries. */
  readonly isRuinedNow?: boolean;
  /** It is the empty list that is ruined. */
  readonly isEmpty: boolean;
  readonly repair?: Repair;
}

export type Damage =
  /** A function, or a field such as `.key`, wants another kind of value. */
  | { readonly is: "misuse"; readonly by: string; readonly wanted: "text" | "list" | "map" }
  /** A list stands where only a string can be printed. */
  | { readonly is: "unencoded" }
  /** A map that holds the list, such as `$`, is printed in its place. */
  | { readonly is: "enclosed" }
  /** The output does not parse, is no list of entries, or is not below the list's key. */
  | { readonly is: "syntax" | "form" | "astray" };

/** A written key, of a list or in one, that is indented so that no values can make YAML of the template. */
export interface MarginSite {
  readonly kind: "margin";
  readonly at: Origin;
  readonly name: string;
  readonly repair?: Repair;
}

/** A list that is asked of the dot, where that is no longer the root. */
export interface RootlessSite {
  readonly kind: "rootless";
  readonly at: Origin;
  /** As it is written. */
  readonly name: string;
  /** The keyword that has changed the dot. */
  readonly block: string;
  readonly repair: Repair;
}

/** A condition on one list, around the printing of another. */
export interface GuardSite {
  readonly kind: "guard";
  readonly at: Origin;
  readonly tested: string;
  readonly printed: string;
  readonly repairs: readonly Repair[];
}

/** An input that is named for another field of a pod, and is printed as a list. */
export interface ForeignSite {
  readonly kind: "foreign";
  readonly at: Origin;
  readonly name: string;
  readonly holds: ListKind;
  readonly repair?: Repair;
}

/** A list among the inputs that no template can read. */
export interface UnreadSite {
  readonly kind: "unread";
  readonly field: Field;
  readonly name: string;
  /** The inputs that it may have been meant for, the likeliest first. */
  readonly candidates: readonly ExpectedLocation[];
  /** Its one home is beside it, under a name that is nearly its own. */
  readonly isMisspelt: boolean;
  /** What a new name changes in the declaration of the input. */
  readonly declared?: Patch;
  /** Has a template read it. */
  readonly repair?: Repair;
}

/** A workload that takes no tolerations, where others beside it do. */
export interface BareSite {
  readonly kind: "bare";
  readonly at: Origin;
  readonly resourceKind: string;
  /** The input that the others take. */
  readonly name: string;
  readonly repair?: Repair;
}
