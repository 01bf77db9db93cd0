import type { Dialect, ListKind } from "../catalog/dialects";
import type { Path } from "../catalog/resource";
import type { Patch } from "../values/edit";
import type { Related } from "../values/span";
import type { Field, MapValue, Origin, Repeat, Value } from "../values/value";
import type { Entry } from "./entry";
import type { AdmittedPod, BlankSite, DriftingPool, ManagedList } from "./managed-list";
import type { ManagedNode } from "./managed-node";
import type { Stranded } from "./stranded";
import type { Repair, TemplateSite } from "./template-site";

/** Something for the rules to judge, in no particular language. */
export type Site = ListSite | StraySite | AnnotationSite | InputSite | DriftSite | TemplateSite;

/** What Terraform applies and then compares with the cluster. */
type DriftSite = ManagedList | BlankSite | AdmittedPod | ManagedNode | DriftingPool;

/** A value that has landed where a list belongs. */
export interface ListSite {
  readonly kind: ListKind;
  readonly dialect: Dialect;
  /** The kind or resource type that holds it, for messages. */
  readonly owner: string;
  readonly holder: Field;
  /** Set if the holder's name is given twice. */
  readonly repeats: readonly Repeat[];
  /** Empty if the holder's value has no form of the dialect. One that is written as a string is read into a map. */
  readonly entries: readonly Entry[];
  readonly stranded?: Stranded;
  /** The name of a map of Kubernetes' own that it is indented into, where its right place is not known. */
  readonly slidInto?: string;
  /** The lists that end on the same node, ahead of this one. */
  readonly earlier?: readonly ListSite[];
  /** Set where the syntax is wrong whatever the value, as for an HCL argument in place of blocks. */
  readonly misform?: { readonly is: string; readonly wanted: string; readonly repair: Patch | undefined };
  /** What stands for an entry that is written as a string, but cannot be taken apart. */
  readonly malformed?: readonly Malformed[];
}

export interface Malformed {
  readonly written: Value;
  readonly fault: "type" | "text";
  readonly wanted: string;
  /** The text that it seems to stand for. */
  readonly meant?: string;
}

/** A list that is not where, or not what, its receiver expects. */
export interface StraySite {
  readonly kind: "misplaced" | "misnamed";
  readonly owner: string;
  readonly field: Field;
  readonly holds: ListKind;
  /** Absent if this kind of object has no such list. */
  readonly home?: Home;
  /** For one with no home that is not refused: what becomes of it, and the way out. It follows "so". */
  readonly advice?: string;
  readonly repair?: Repair;
}

export interface Home {
  readonly path: Path;
  readonly dialect: Dialect;
  /** The deepest map along the path, if there is only one, and the names still missing below it. */
  readonly parent?: MapValue;
  readonly missing: Path;
  /** The list that is already there. */
  readonly occupant?: Value;
}

/** Tolerations in the retired scheduler annotation. */
interface AnnotationSite {
  readonly kind: "annotation";
  readonly field: Field;
  readonly list: Value | undefined;
  readonly home: Home;
}

/** An input, such as a chart value, that is copied whole to a list but is given or declared in another form. */
export interface InputSite {
  readonly kind: "input";
  readonly dialect: Dialect;
  readonly name: string;
  /** Set where the template takes this form and no list. The values are then the lists. */
  readonly wanted?: "string" | "map";
  /** The way from the input to the list. */
  readonly trail: readonly Related[];
  readonly values: readonly InputValue[];
  readonly declarations: readonly Declaration[];
  /** Whether anything else reads the input as it is now. */
  readonly shared: boolean;
}

export interface InputValue {
  readonly holder: Field;
  /** Whether a guard keeps it from the list, as `with` does an empty map. */
  readonly latent: boolean;
}

/** A declared type that no valid list has. */
export interface Declaration {
  readonly origin: Origin;
  readonly of: "list" | "entries";
  /** Set if only one field of the entries is declared wrongly. */
  readonly field?: { readonly name: string; readonly wanted: string };
  readonly says: string;
  /** Who holds users to it. */
  readonly enforcer: string;
  readonly repair: Patch | undefined;
}

export function isListSite(site: Site): site is ListSite {
  return site.kind === "taints" || site.kind === "tolerations";
}

/** The field that a site is about, if it is about one. */
export function fieldAt(site: Site): Field | undefined {
  return isListSite(site) ? site.holder : "field" in site ? site.field : undefined;
}
