// Finds where values, lists and entries are unknown. Placement has to tell that from absent, which the list rules need not.
import { causeIn, fieldOf, isNull, isPartial, type Value } from "../base/value";
import type { Role } from "../catalog/dialects";
import { EACH, type Path } from "../catalog/resource";
import { gapOfValue, type Gap } from "./gap";
import type { Entry } from "./lists/entry";
import { formOf } from "./lists/forms";
import type { ListSite } from "./lists/list-site";
import { isListSite, type Site } from "./site";

/** Like `valueAt`, but null counts as absent, and all below an unknown value is unknown. `EACH` is a list's only entry. */
export function settingAt(root: Value | undefined, [name, ...rest]: Path): Value | undefined {
  if (!root || isNull(root)) return undefined;
  if (name === undefined) return root;
  if (name === EACH && root.kind === "list" && !root.partial && root.items.length <= 1)
    return settingAt(root.items[0], rest);
  const field = fieldOf(root, name);
  if (field) return settingAt(field.value, rest);
  return root.kind === "map" && !root.partial && name !== EACH
    ? undefined
    : { kind: "unknown", origin: root.origin, cause: causeIn(root) };
}

/** Why more may lie at the end of a path than can be seen there. */
export function gapsAlong(root: Value | undefined, [name, ...rest]: Path): Gap[] {
  if (!root || isNull(root)) return [];
  if (name === undefined) return root.kind === "unknown" ? [gapOfValue(root)] : [];
  if (name !== EACH) return gapsAlong(settingAt(root, [name]), rest);
  return root.kind !== "list" || root.partial
    ? [gapOfValue(root)]
    : root.items.flatMap((item) => gapsAlong(item, rest));
}

/** Why a list may have more entries than were read. One in a wrong form may, since its repair will bring some. */
export function gapsOfList({ holder, dialect, repeats, wrongSyntax, malformed = [] }: ListSite): Gap[] {
  const { value } = holder;
  if (value.kind === "unknown" || isPartial(value)) return [gapOfValue(value)];
  const hasForm = isNull(value) || formOf(value, dialect) !== undefined;
  const isSound = hasForm && repeats.length === 0 && !wrongSyntax && malformed.length === 0;
  return isSound ? [] : [{ reason: "invalid", at: (malformed[0]?.written ?? holder).origin.span }];
}

/** The same for the lists of one pod or pool. A misplaced list will bring its entries once it is moved. */
export function gapsOfSites(sites: readonly Site[]): Gap[] {
  return sites.flatMap((site): Gap[] => {
    if (isListSite(site)) return gapsOfList(site);
    return "field" in site ? [{ reason: "invalid", at: site.field.origin.span }] : [];
  });
}

/** Why a field of a taint or toleration has no usable text: it cannot be computed, or a rule finds fault with it. */
export function gapOfField(entry: Entry, role: Role): Gap {
  const value = entry[role].field?.value ?? entry.written;
  return isNull(value) ? { reason: "invalid", at: value.origin.span } : gapOfValue(value);
}
