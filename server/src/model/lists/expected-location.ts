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
