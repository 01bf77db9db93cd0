// Tells what is absent from what is unknown, which to the rules about one list are both just nothing to judge.
import { fieldOf, isNull, isPartial, type Value } from "../base/value";
import { EACH, type Path } from "../catalog/resource";
import { formOf } from "./lists/forms";
import type { ListSite } from "./lists/list-site";

/** The value at a path, in which `EACH` is the one entry of a list. It is unknown, and not absent, below what is unknown. */
export function settingAt(root: Value | undefined, [name, ...rest]: Path): Value | undefined {
  if (!root || isNull(root)) return undefined;
  if (name === undefined) return root;
  if (name === EACH && root.kind === "list" && !root.partial && root.items.length <= 1)
    return settingAt(root.items[0], rest);
  const field = fieldOf(root, name);
  if (field) return settingAt(field.value, rest);
  return root.kind === "map" && !root.partial && name !== EACH ? undefined : { kind: "unknown", origin: root.origin };
}

/** Whether more may lie at the end of a path than can be seen there. */
export function isUnknownAlong(root: Value | undefined, [name, ...rest]: Path): boolean {
  if (!root || isNull(root)) return false;
  if (name === undefined) return root.kind === "unknown";
  if (name !== EACH) return isUnknownAlong(settingAt(root, [name]), rest);
  return root.kind !== "list" || isPartial(root) || root.items.some((item) => isUnknownAlong(item, rest));
}

/** Whether a list's entries are all that it has. One of a wrong form is not, as its repair will bring some. */
export function isWhole({ holder: { value }, dialect, repeats, misform, malformed = [] }: ListSite): boolean {
  const isListed =
    isNull(value) || (value.kind !== "unknown" && formOf(value, dialect) !== undefined && !isPartial(value));
  return isListed && repeats.length === 0 && !misform && malformed.length === 0;
}
