// Workloads by pools, as plain data, and the words for it. The editor's view bundles this file, so it imports nothing.

/** One cluster of a scope. A `Place` is a stretch of a file, in the form that a shell wants. Text outside the scope has none. */
export interface Grid<Place> {
  /** An absolute path. */
  readonly root: string;
  /** Absent if nothing names it. */
  readonly cluster?: string;
  readonly pools: readonly Column<Place>[];
  readonly workloads: readonly Row<Place>[];
  /** Each is listed once, since one gap often leaves a whole row or column unknown. */
  readonly gaps: readonly GridGap<Place>[];
}

export interface GridGap<Place> {
  /** A plain sentence. */
  readonly reason: string;
  /** What would close it. */
  readonly remedy: string;
  /** From the scope's root, with "/". */
  readonly file?: string;
  readonly at?: Place;
}

export interface Heading<Place> {
  /** A Kubernetes kind, resource type or module. */
  readonly kind: string;
  /** Absent if it is computed. */
  readonly name?: string;
  /** Tells apart the uses of one template, or the pools of one name. */
  readonly variant?: string;
  /** From the scope's root, with "/". */
  readonly file?: string;
  readonly at?: Place;
  /** It stands for whatever pools or workloads there may be in text that cannot be read. */
  readonly isUnread: boolean;
}

export interface Column<Place> extends Heading<Place> {
  readonly taints: readonly GridTaint<Place>[];
  /** It may have taints that cannot be read. */
  readonly hasOtherTaints: boolean;
}

/** A part is absent if it is unknown. */
export interface GridTaint<Place> {
  readonly key?: string;
  readonly value?: string;
  readonly effect?: string;
  /** As `kubectl taint` takes it. */
  readonly text: string;
  /** The platform's name, where nobody wrote the taint. */
  readonly addedBy?: string;
  readonly at?: Place;
}

/** What the rules about placement report of a workload. */
export interface Concerns {
  /** It has nowhere to run. */
  readonly isStranded: boolean;
  /** For a DaemonSet that is not stranded, the positions of the pools that go without it. */
  readonly missedPools: readonly number[];
  /** It has `missedPools`, and there is evidence that it is meant for every node. */
  readonly isForEveryNode: boolean;
}

export const NO_CONCERNS: Concerns = { isStranded: false, missedPools: [], isForEveryNode: false };

export interface Row<Place> extends Heading<Place>, Concerns {
  readonly namespace?: string;
  /** Else the files do not say whether it goes to this cluster or to another. */
  readonly isAssigned: boolean;
  /** One for each pool, in their order. */
  readonly cells: readonly Cell<Place>[];
}

export interface Cell<Place> {
  readonly verdict: Verdict;
  /** For a blocked cell, positions in the pool's `taints`. */
  readonly blockers: readonly number[];
  /** For an unknown cell, positions in the grid's `gaps`. */
  readonly gaps: readonly number[];
  /** The text that decides it: a taint, a selector or a toleration. Failing those, the workload. */
  readonly at?: Place;
}

type Verdict = keyof typeof VERDICTS;

export const VERDICTS = { fits: "fits", blocked: "blocked", "not-selected": "not selected", unknown: "unknown" };

export function clusterName({ cluster }: Pick<Grid<unknown>, "cluster">): string {
  return cluster ?? "(unnamed)";
}

export function headingName({ name, isUnread }: Heading<unknown>): string {
  return name ?? (isUnread ? "(not readable)" : "(name unknown)");
}

export function fullName(heading: Heading<unknown>): string {
  return heading.variant === undefined ? headingName(heading) : `${headingName(heading)} (${heading.variant})`;
}

export function taintName({ text, addedBy }: GridTaint<unknown>): string {
  return addedBy === undefined ? text : `${text} (added by ${addedBy})`;
}

export function gapsOfCell<Place>({ gaps }: Cell<Place>, ofGrid: readonly GridGap<Place>[]): GridGap<Place>[] {
  return gaps.flatMap((index) => ofGrid[index] ?? []);
}

export function blockersOf<Place>({ blockers }: Cell<Place>, pool: Column<Place>): GridTaint<Place>[] {
  return blockers.flatMap((index) => pool.taints[index] ?? []);
}
