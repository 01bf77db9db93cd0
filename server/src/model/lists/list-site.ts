import type { Patch } from "../../base/edit";
import type { Field, Repeat, Value } from "../../base/value";
import type { Dialect, ListKind } from "../../catalog/dialects";
import type { Entry } from "./entry";
import type { Stranded } from "./stranded";

/** A value that has landed where a list belongs. */
export interface ListSite {
  readonly kind: ListKind;
  readonly dialect: Dialect;
  /** The kind or resource type that holds it, for messages. */
  readonly resourceKind: string;
  readonly holder: Field;
  /** Set if the holder's name is given twice. */
  readonly repeats: readonly Repeat[];
  /** Empty if the holder's value has no form of the dialect. One that is written as a string is read into a map. */
  readonly entries: readonly Entry[];
  readonly stranded?: Stranded;
  /** The name of a map of Kubernetes' own that it is indented into, where its right place is not known. */
  readonly slidInto?: string;
  /** Its receiver is unknown, so no safe fix changes its form. */
  readonly mayWantThisForm?: boolean;
  /** The lists that end on the same node, ahead of this one. */
  readonly earlier?: readonly ListSite[];
  readonly wrongSyntax?: WrongSyntax;
  /** What stands for an entry that is written as a string, but cannot be taken apart. */
  readonly malformed?: readonly Malformed[];
}

/** A way of writing a list that is wrong whatever its entries are. */
export type WrongSyntax =
  /** An HCL argument where blocks are wanted, or the other way round. */
  | { readonly is: "argument" | "block"; readonly repair: Patch | undefined }
  /** The whole list as the text of one `set` of a `helm_release`. */
  | { readonly is: "set-text" }
  /** A value of this type, where a module wants a map from each pool's name, or the `shared` name, to a list. */
  | { readonly is: "not-by-name"; readonly type: string; readonly shared: string };

export interface Malformed {
  readonly written: Value;
  readonly fault: "type" | "text";
  readonly wanted: string;
  /** The text that it seems to stand for. */
  readonly meant?: string;
}
