// Finds the lists in an object: where its kind has them, where they are misplaced, or else by their shape.
import { fold, nearest } from "../../base/spelling";
import { fieldOf, isNull, stringAt, type Field, type MapValue, type Value } from "../../base/value";
import { POD_TOLERATIONS, type Dialect, type ListKind } from "../../catalog/dialects";
import {
  CLOSED_MAPS,
  FREE_FORM_FIELDS,
  groupOf,
  INSTALL_MAPS,
  isLookAlike,
  LABEL_MAPS,
} from "../../catalog/kubernetes";
import { EACH, showPath, type ListPlace, type Path, type Resource } from "../../catalog/resource";
import { isListSite, type MisplacedList, type Site } from "../site";
import { looksLikeEntry, readEntry } from "./entry";
import { itemsIn } from "./forms";
import { detachedFieldAfter, type ExpectedLocation, type ListSite } from "./list-site";
import { isMalformed, type WrittenEntry } from "./taint-text";

const LIST_NAMES: ReadonlyMap<string, ListKind> = new Map([
  ["tolerations", "tolerations"],
  ["toleration", "tolerations"],
  ["taints", "taints"],
  ["taint", "taints"],
  ["nodetaints", "taints"],
]);

/** The lists of an object whose kind is in the catalog, and those that are misplaced or misnamed in it. */
export function locate(object: MapValue, resource: Resource, resourceKind: string): Site[] {
  const sites: Site[] = [];
  const claimed = new Set<Field>();
  const joint = new Map<MapValue, ListSite[]>();
  for (const { path, dialect } of resource.lists) {
    const name = path.at(-1) ?? "";
    for (const parent of mapsAt(object, path.slice(0, -1))) {
      for (const field of parent.fields) {
        if (claimed.has(field)) continue;
        if (field.name === name) {
          const site = listSite(parent, field, dialect, resourceKind);
          // Each entry of a list on the way is a pool of its own.
          const pool = path.includes(EACH) ? parent : object;
          if (dialect.joint) joint.set(pool, [...(joint.get(pool) ?? []), site]);
          else sites.push(site);
        } else if (isMisspelt(field, name, dialect, resource)) {
          const expected = { path, dialect, parent, missing: [], occupant: fieldOf(parent, name)?.value };
          sites.push({ kind: "misnamed", resourceKind, field, holds: dialect.holds, expected });
        } else continue;
        claimed.add(field);
      }
    }
  }
  for (const lists of joint.values())
    sites.push(...together(lists.sort((a, b) => a.holder.origin.span.start - b.holder.origin.span.start)));
  return resource.complete ? [...sites, ...misplacedLists(object, resource, resourceKind, claimed)] : sites;
}

/**
 * Lists whose receiver is unknown: a custom resource, a remote chart's values. It may want any form, so only what
 * has a toleration's own field names is judged.
 */
export function locateByShape(root: Value, resourceKind: string): ListSite[] {
  const sites: ListSite[] = [];
  const closed = new Map<Value, string>(installMapsOf(root));
  const isEntry = (value: Value): boolean => looksLikeEntry(value, POD_TOLERATIONS);
  const visit = (field: Field, parent: MapValue): boolean => {
    const ownFields = CLOSED_MAPS.get(field.name);
    if (ownFields && field.value.kind === "map" && field.value.fields.some(({ name }) => ownFields.test(name)))
      closed.set(field.value, field.name);
    if (field.name !== "tolerations") return true;
    const { value } = field;
    const site = { ...listSite(parent, field, POD_TOLERATIONS, resourceKind), indentedInto: closed.get(parent) };
    if (isEntry(value)) sites.push({ ...site, mayWantThisForm: true });
    else if (value.kind === "list") {
      const entries = site.entries.filter(({ written }) => isEntry(written));
      if (entries.length > 0) sites.push({ ...site, entries });
    }
    return value.kind === "map" && !isEntry(value);
  };
  visitFields(root, visit, isOfLookAlike);
  return sites;
}

function installMapsOf(object: Value): [MapValue, string][] {
  const [group, kind = ""] = [groupOf(stringAt(object, "apiVersion") ?? ""), stringAt(object, "kind")];
  return INSTALL_MAPS.filter(({ groups, kinds }) => groups?.includes(group) && kinds.includes(kind)).flatMap(
    ({ path }) => mapsAt(object, path).map((map): [MapValue, string] => [map, showPath(path)]),
  );
}

export function listSite(
  parent: MapValue | undefined,
  holder: Field,
  dialect: Dialect,
  resourceKind: string,
): ListSite {
  const repeats = parent?.repeats?.filter(({ kept }) => kept.name === holder.name) ?? [];
  const detached = detachedFieldAfter(parent, holder, dialect);
  // The entry is marked partial, so that the field is not reported as missing too.
  const items = itemsIn(holder.value, dialect).map((item) =>
    detached && item === detached.entry ? { ...detached.entry, partial: true } : item,
  );
  return { ...siteOfItems(holder, items, dialect, resourceKind), repeats, detached };
}

/** For entries that have been split from their list already. */
export function siteOfItems(
  holder: Field,
  items: readonly WrittenEntry[],
  dialect: Dialect,
  resourceKind: string,
): ListSite {
  const entries = items.flatMap((item) => (isMalformed(item) ? [] : readEntry(item, dialect)));
  return {
    kind: dialect.holds,
    dialect,
    resourceKind,
    holder,
    repeats: [],
    entries,
    malformed: items.filter(isMalformed),
  };
}

/** For lists that end on one node. A taint that two of them have is reported in the later list. */
export function together(lists: readonly ListSite[]): ListSite[] {
  return lists.map((list, index) => ({ ...list, earlier: lists.slice(0, index) }));
}

/** The same site, as it is judged by a tool that stands between the text and the API server. */
export function inDialect(site: Site, adapt: (dialect: Dialect) => Dialect): Site {
  if (isListSite(site)) {
    const dialect = adapt(site.dialect);
    return { ...site, dialect, entries: site.entries.map(({ written }) => readEntry(written, dialect)) };
  }
  const isMisplaced = site.kind === "misplaced" || site.kind === "misnamed";
  return isMisplaced && site.expected
    ? { ...site, expected: { ...site.expected, dialect: adapt(site.expected.dialect) } }
    : site;
}

export function mapsAt(root: Value, path: Path): MapValue[] {
  let values = [root];
  for (const name of path) {
    values = values.flatMap((value) =>
      name === EACH ? (value.kind === "list" ? value.items : []) : (fieldOf(value, name)?.value ?? []),
    );
  }
  return values.filter((value) => value.kind === "map");
}

export function expectedLocationOf(object: MapValue, { path, dialect }: ListPlace): ExpectedLocation {
  for (let depth = path.length - 1; ; depth--) {
    const [parent, ...others] = mapsAt(object, path.slice(0, depth));
    if (!parent) continue;
    const missing = path.slice(depth, -1);
    const occupant = fieldOf(parent, path[depth] ?? "")?.value;
    const reachable = others.length === 0 && !missing.includes(EACH) && !(missing.length > 0 && occupant);
    return reachable ? { path, dialect, parent, missing, occupant } : { path, dialect, missing };
  }
}

function isMisspelt(field: Field, name: string, dialect: Dialect, resource: Resource): boolean {
  if (resource.lists.some(({ path }) => path.at(-1) === field.name)) return false;
  const alias = LIST_NAMES.get(fold(field.name)) === dialect.holds;
  if (!alias && nearest(field.name, [name]) === undefined) return false;
  // Where the kind's fields are not all known, a similar name may be a real field.
  return resource.complete || holdsEntries(field.value, dialect);
}

function holdsEntries(value: Value, dialect: Dialect): boolean {
  if ((value.kind === "list" ? value.items : [value]).some((item) => looksLikeEntry(item, dialect))) return true;
  const read = itemsIn(value, dialect).flatMap((item) => (isMalformed(item) ? [] : readEntry(item, dialect)));
  return read.some(({ effect }) => dialect.effects.includes(effect.text ?? ""));
}

function misplacedLists(
  object: MapValue,
  resource: Resource,
  resourceKind: string,
  claimed: ReadonlySet<Field>,
): MisplacedList[] {
  const sites: MisplacedList[] = [];
  const add = (field: Field, holds: ListKind): void => {
    const wanted = resource.lists.find(({ dialect }) => dialect.holds === holds);
    sites.push({
      kind: "misplaced",
      resourceKind,
      field,
      holds,
      expected: wanted && expectedLocationOf(object, wanted),
    });
  };
  visitFields(object, (field) => {
    if (claimed.has(field)) return false;
    if (FREE_FORM_FIELDS.has(field.name)) {
      const amongLabels = listAmongLabels(field);
      if (amongLabels) add(amongLabels, "tolerations");
      return false;
    }
    const holds = LIST_NAMES.get(fold(field.name));
    if (holds && !isNull(field.value)) add(field, holds);
    return !holds;
  });
  return sites;
}

/** A label may have any name, but no list for its value. */
function listAmongLabels({ name, value }: Field): Field | undefined {
  const field = LABEL_MAPS.includes(name) ? fieldOf(value, "tolerations") : undefined;
  // One that a template prints below a key of its own is found as that template's fault.
  const isPrinted = !!field?.value.origin.trail?.length && !field.origin.trail?.length;
  return field?.value.kind === "list" && !isPrinted && holdsEntries(field.value, POD_TOLERATIONS) ? field : undefined;
}

function isOfLookAlike(map: MapValue): boolean {
  return isLookAlike(groupOf(stringAt(map, "apiVersion") ?? ""));
}

/** Calls `visit` for each field below a value, and goes into those for which it returns true. */
export function visitFields(
  value: Value,
  visit: (field: Field, parent: MapValue) => boolean,
  skips?: (map: MapValue) => boolean,
): void {
  if (value.kind === "list") for (const item of value.items) visitFields(item, visit, skips);
  if (value.kind !== "map" || skips?.(value)) return;
  for (const field of value.fields) if (visit(field, value)) visitFields(field.value, visit, skips);
}
