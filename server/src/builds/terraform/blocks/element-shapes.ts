// Values that feed a dynamic block, but whose elements are not the objects that its content reads.
import { isDataMap, type Edit, type Patch } from "../../../base/edit";
import { fieldOf, isNull, type Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import { isPlaceholder } from "../../../lang/hcl/evaluate/placeholders";
import { list } from "../../../lang/hcl/evaluate/values";
import type { Block } from "../../../lang/hcl/syntax/ast";
import { attributeOf, textOf } from "../../../lang/hcl/syntax/walk";
import { fieldNames, readEntry } from "../../../model/lists/entry";
import type { ListSite } from "../../../model/lists/list-site";
import { certainFields, copiedFields, readsKey, requiredFields } from "./element-reads";
import { isEntryBlock } from "./entry-block";

export function misshapenSites(site: ListSite, dynamic: Block): ListSite[] {
  const turns = site.entries.flatMap(({ written }) =>
    isEntryBlock(written) && written.instance.dynamic === dynamic ? written.instance : [],
  );
  const misfits = turns.flatMap(({ element }) => (element && hasNoFields(element.value) ? element.value : []));
  const [collection, forEach] = [turns[0]?.collection, attributeOf(dynamic, "for_each")];
  if (!collection || !forEach || misfits.length === 0 || certainFields(dynamic).length === 0) return [];

  const { dialect } = site;
  const { origin } = collection;
  const name = forEach.value.kind === "access" ? textOf(forEach.value) : forEach.name;
  // A map of objects is a sound collection, so only one with no object in it is itself at fault.
  if (collection.kind === "map" && collection.fields.every(({ value }) => value.kind !== "map")) {
    return [{ ...site, holder: { name, origin, value: editedFor(dynamic, dialect, collection) }, entries: [] }];
  }
  const items = misfits.map((misfit) => editedFor(dynamic, dialect, misfit));
  const entries = items.map((item) => readEntry(item, dialect));
  return [{ ...site, holder: { name, origin, value: list(items, origin, true) }, entries }];
}

function hasNoFields(value: Value): boolean {
  return value.kind === "list" || (value.kind === "scalar" && !isNull(value) && !isPlaceholder(value));
}

/** The rules write entries in the dialect's own field names, which the content need not read. */
function editedFor(dynamic: Block, dialect: Dialect, value: Value): Value {
  const { syntax } = value.origin;
  const required = requiredFields(dynamic);
  const copied = copiedFields(dynamic)?.map(({ name }) => name) ?? [];
  const write = (edit: Edit): Patch | undefined => {
    if (edit.op === "wrap" && !required.every((name) => fieldOf(value, name))) return undefined;
    if (edit.op !== "set") return waitIf(readsKey(dynamic), syntax?.write(edit));
    if (!required.every((name) => fieldNames(dialect).includes(name))) return undefined;
    if (!isDataMap(edit.to)) return waitIf(true, syntax?.write(edit));
    const given = Object.entries(edit.to);
    const isLost = given.some(([name, data]) => !copied.includes(name) && data !== "Equal" && data !== "");
    const absent = required.filter((name) => !given.some(([other]) => other === name));
    const to = Object.fromEntries([...given, ...absent.map((name) => [name, null] as const)]);
    return waitIf(isLost || readsKey(dynamic), syntax?.write({ op: "set", to }));
  };
  return { ...value, origin: { ...value.origin, syntax: { write } } };
}

function waitIf(isRisky: boolean, patch: Patch | undefined): Patch | undefined {
  return patch && isRisky ? { ...patch, risky: true } : patch;
}
