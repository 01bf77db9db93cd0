// Tells what is absent from what is unknown, which to the rules about one list are both just nothing to judge.
import { EACH, type Path } from "../catalog/resource";
import type { ListSite } from "../scheduling/site";
import { fieldOf, isNull, isPartial, type Value } from "../values/value";

/** The value at a path with no `EACH` in it. It is unknown, and not absent, below what is unknown. */
export function settingAt(root: Value | undefined, [name, ...rest]: Path): Value | undefined {
  if (!root || isNull(root)) return undefined;
  if (name === undefined) return root;
  const field = fieldOf(root, name);
  if (field) return settingAt(field.value, rest);
  return root.kind === "map" && !root.partial ? undefined : { kind: "unknown", origin: root.origin };
}

/** Whether more may lie at the end of a path than can be seen there. */
export function isUnknownAlong(root: Value | undefined, [name, ...rest]: Path): boolean {
  if (!root || isNull(root)) return false;
  if (name === undefined) return root.kind === "unknown";
  if (name !== EACH) return isUnknownAlong(settingAt(root, [name]), rest);
  return root.kind !== "list" || isPartial(root) || root.items.some((item) => isUnknownAlong(item, rest));
}

/** Whether a list's entries are all that it has. One of a wrong form is not, as its repair will bring some. */
export function isWhole({ holder: { value }, repeats, misform, malformed = [] }: ListSite): boolean {
  const isListed = isNull(value) || (value.kind === "list" && !value.partial);
  return isListed && repeats.length === 0 && !misform && malformed.length === 0;
}
