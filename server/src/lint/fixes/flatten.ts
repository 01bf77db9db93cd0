// An object as two flat lists, which can be compared whatever its language and shape.
import { stringOf } from "../../base/pieces";
import { fieldOf, isNull, stringAt, type Field, type MapValue, type Value } from "../../base/value";
import type { Delivery, Receiver } from "../../builds/build";
import { mentionsList } from "../../catalog/keywords";
import { hasPieces } from "../../lang/hcl/text/pieces";
import { fieldAt, type Site } from "../../model/site";

/** A field of an entry. In an entry that is no map, its name is empty. */
export type Leaf = Pick<Field, "name" | "value">;

/** A taint or toleration in any form, or one value outside the lists. */
export interface FlatEntry {
  /** Such as `/spec/tolerations[]`. Inside a list it has no indexes. */
  readonly path: string;
  readonly leaves: readonly Leaf[];
  /** Equal for entries with the same path and content. */
  readonly id: string;
}

export interface ObjectContent extends Pick<Delivery, "hasListsInStrings"> {
  readonly value: Value | undefined;
  readonly sites: readonly Site[];
  readonly opaque: string;
}

export interface FlatObject {
  readonly entries: FlatEntry[];
  readonly others: FlatEntry[];
  /** The path and kind of each list, empty ones too. */
  readonly forms: Set<string>;
}

/** A JSON patch, a `set` and an autoscaler's tag name their list in one of these. */
const PATH_FIELDS = ["path", "name", "key"];

export function flatten({ value: root, sites, hasListsInStrings }: ObjectContent, receiver: Receiver): FlatObject {
  const flat: FlatObject = { entries: [], others: [], forms: new Set() };
  const holders = new Set(sites.map((site) => fieldAt(site)?.value));
  const isList = ({ name, value }: Field): boolean =>
    isListName(name) && (hasListsInStrings === true || textOfLeaf(value) === "");

  const addEntries = (value: Value, path: string): void => {
    if (value.kind === "list") for (const item of value.items) addEntries(item, `${path}[]`);
    else if (value.kind !== "map") flat.entries.push(entryOf(path, [{ name: "", value }]));
    else {
      const plain = value.fields.filter((field) => !isCollection(field.value));
      if (plain.length > 0) flat.entries.push(entryOf(path, plain));
      for (const field of value.fields) if (isCollection(field.value)) addEntries(field.value, `${path}/${field.name}`);
    }
  };
  const addList = (value: Value, path: string): void => {
    flat.forms.add(`${path} ${value.kind}`);
    addEntries(value, path);
  };
  const add = (value: Value, path: string): void => {
    const named = hasListsInStrings && value.kind === "map" ? listNamedBy(value) : undefined;
    if (named) addList(named.value, named.path);
    else if (holders.has(value) || (hasListsInStrings && mentionsList(textOfLeaf(value)))) addList(value, path);
    else if (value.kind === "list") value.items.forEach((item, index) => add(item, `${path}/${index}`));
    else if (value.kind === "map")
      for (const field of value.fields) (isList(field) ? addList : add)(field.value, `${path}/${field.name}`);
    else if (!isNull(value)) flat.others.push(entryOf(path, [{ name: "", value }]));
  };
  if (root) (receiver === "chart" ? addEntries : add)(root, "");
  return flat;
}

/** For a map such as `{ name: "tolerations[0].key", value: "spot" }`. */
function listNamedBy(map: MapValue): { path: string; value: Value } | undefined {
  const namesList = (path: string): boolean => /[./[]|^[a-z]/.test(path) && path.split(/[./[]/).some(isListName);
  const path = PATH_FIELDS.map((name) => stringAt(map, name) ?? "").find(namesList);
  const value = fieldOf(map, "value")?.value;
  return path === undefined || !value ? undefined : { path, value };
}

function isListName(name: string): boolean {
  return mentionsList(`${name}:`);
}

function entryOf(path: string, leaves: readonly Leaf[]): FlatEntry {
  return { path, leaves, id: delimited(path) + leaves.map(idOfLeaf).sort().join("") };
}

function idOfLeaf({ name, value }: Leaf): string {
  return `${delimited(name)}${value.kind === "scalar" ? value.type : ""} ${delimited(textOfLeaf(value))}`;
}

function delimited(text: string): string {
  return `${text.length} ${text}`;
}

/** As much of it as is known. Empty for a collection. */
export function textOfLeaf(value: Value): string {
  if (value.kind === "scalar") return isNull(value) ? "" : value.text;
  return value.kind === "unknown" && hasPieces(value) ? stringOf(value.pieces.filter(({ hole }) => !hole)) : "";
}

function isCollection({ kind }: Value): boolean {
  return kind === "list" || kind === "map";
}
