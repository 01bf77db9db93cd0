import type { Dialect } from "./dialects";
import { pathOf, type Path } from "./path";
import type { PoolShape } from "./pool-shape";

/** Where one kind of object keeps its lists. */
export interface Resource {
  readonly lists: readonly ListPlace[];
  /** Whether `lists` names every place, so that a list anywhere else is misplaced. */
  readonly complete: boolean;
  /** The paths of the pod, or pod templates, that hold `metadata` and `spec`. */
  readonly pods?: readonly Path[];
  /** The maps from which an operator takes its pods' selector and tolerations as they are, and adds none. */
  readonly podSettings?: readonly Path[];
  /** Present if it makes nodes. */
  readonly pool?: PoolShape | readonly PoolShape[];
}

export interface Kind extends Resource {
  /** Whose kind it is, if not Kubernetes' own. */
  readonly tool?: string;
  /** API groups; "" is the core group. With none, any group matches. */
  readonly groups?: readonly string[];
  readonly kinds: readonly string[];
  /** Other tools have a kind of this name, so the name alone does not tell it. */
  readonly hasCommonName?: boolean;
  /** Its schema may leave the entries of its lists open. */
  readonly isUntyped?: boolean;
}

export interface ListPlace {
  readonly path: Path;
  readonly dialect: Dialect;
  /** Its taints are taken off a new node, so no workload needs to tolerate them. */
  readonly isStartup?: boolean;
}

export function place(path: string, dialect: Dialect): ListPlace {
  return { path: pathOf(path), dialect };
}
