import type { Patch } from "../../base/edit";
import { fieldOf, isString, stringAt, type Field, type MapValue, type Repeat, type Value } from "../../base/value";
import type { Dialect, ListKind } from "../../catalog/dialects";
import type { Path } from "../../catalog/resource";
import { looksLikeEntry, type Entry } from "./entry";

/** A value that is where a list of taints or tolerations belongs. */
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
  readonly detached?: DetachedField;
  /** The name of a map of Kubernetes' own that it is indented into, where its right place is not known. */
  readonly indentedInto?: string;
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

/** Where a list belongs in an object. */
export interface ExpectedLocation {
  readonly path: Path;
  readonly dialect: Dialect;
  /** The deepest map along the path, if there is only one, and the names still missing below it. */
  readonly parent?: MapValue;
  readonly missing: Path;
  /** The list that is already there. */
  readonly occupant?: Value;
}

/** Those that share the most parent keys with `path` come first, and of those the shortest. */
export function mostAlikeFirst(locations: readonly ExpectedLocation[], path: Path): ExpectedLocation[] {
  const shared = (other: Path): number => other.slice(0, -1).filter((name) => path.includes(name)).length;
  return locations.toSorted((a, b) => shared(b.path) - shared(a.path) || a.path.length - b.path.length);
}

/** A field of a list's last entry that is indented too little, and so stands beside the list. */
interface DetachedField {
  readonly field: Field;
  readonly entry: MapValue;
}

export function detachedFieldAfter(
  parent: MapValue | undefined,
  holder: Field,
  dialect: Dialect,
): DetachedField | undefined {
  const { value: list } = holder;
  const entry = list.kind === "list" ? list.items.at(-1) : undefined;
  const field = parent?.fields[parent.fields.findIndex(({ name }) => name === holder.name) + 1];
  if (entry?.kind !== "map" || !field || fieldOf(entry, field.name) || !looksLikeEntry(entry, dialect))
    return undefined;
  // A list in brackets ends after its last entry, and indentation means nothing to it.
  const [whole, last, next] = [list.origin.span, entry.origin.span, field.origin.span];
  const isNext = whole.end === last.end && last.file === next.file && last.end <= next.start;
  return isNext && isWantedBy(entry, field, dialect) ? { field, entry } : undefined;
}

/** The parent may have a `key`, `value` or `operator` of its own, so the entry has to call for this one. */
function isWantedBy(entry: Value, { name, value }: Field, { fields, effects, operators }: Dialect): boolean {
  if (value.kind !== "scalar") return false;
  const operator = stringAt(entry, fields.operator ?? "");
  if (name === fields.effect) return effects.includes(value.text);
  if (name === fields.operator) return operators.includes(value.text);
  if (name === fields.value) return operator !== "Exists";
  if (name === fields.key) return isString(value) && (operator !== "Exists" || value.text.includes("/"));
  return name === fields.seconds;
}
