import type { MapValue, Value } from "../../base/value";
import type { Dialect } from "../../catalog/dialects";
import type { Path } from "../../catalog/resource";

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
