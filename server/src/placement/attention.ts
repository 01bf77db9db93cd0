// What in a grid needs attention, and the words for it. The editor's view bundles this file.
import { groupsOf } from "../base/collections";
import { counted } from "../base/display";
import { blockersOf, fullName, taintName, type Column, type Grid, type GridGap, type Row } from "./grid";

/** Rows and columns are given by their positions in the grid. */
export interface Attention<Place> {
  readonly stranded: readonly number[];
  /** Each pool that goes without a DaemonSet. Those that are meant for every node come first, and so do their pools. */
  readonly uncovered: readonly { readonly column: number; readonly rows: readonly number[] }[];
  /** They surely fit no pool of the grid. That is no finding, since the cluster may have pools that the files do not show. */
  readonly unplaced: readonly number[];
  /** The reason that leaves the most workloads unknown comes first. */
  readonly reasons: readonly Reason<Place>[];
}

export interface Reason<Place> extends Pick<GridGap<Place>, "reason" | "remedy"> {
  readonly gaps: readonly ReachedGap<Place>[];
}

/** With the rows and columns in which it leaves a cell unknown. */
export interface ReachedGap<Place> extends GridGap<Place> {
  readonly rows: ReadonlySet<number>;
  readonly columns: ReadonlySet<number>;
}

/** Of the given rows and columns, or else of all. */
export function attentionIn<Place>(
  grid: Grid<Place>,
  rows: readonly number[] = [...grid.workloads.keys()],
  columns: readonly number[] = [...grid.pools.keys()],
): Attention<Place> {
  const { workloads, pools } = grid;
  const rowsWhere = (holds: (row: Row<Place>) => boolean): number[] =>
    rows.filter((index) => workloads[index] && holds(workloads[index]));
  const daemons = [true, false].flatMap((isMeant) =>
    rowsWhere(({ missedPools, isForEveryNode }) => missedPools.length > 0 && isForEveryNode === isMeant),
  );
  const shown = new Set(columns);
  const misses = daemons.flatMap((row) =>
    (workloads[row]?.missedPools ?? []).filter((column) => shown.has(column)).map((column) => ({ row, column })),
  );
  return {
    stranded: rowsWhere(({ isStranded }) => isStranded),
    uncovered: groupsOf(misses, ({ column }) => column).map((same) => ({
      column: same[0].column,
      rows: same.map(({ row }) => row),
    })),
    unplaced: pools.length === 0 ? [] : rowsWhere(isUnplaced),
    reasons: reasonsIn(grid, rows, columns),
  };
}

/** One that may go to another cluster may well fit there. */
function isUnplaced({ isStranded, isAssigned, missedPools, cells }: Row<unknown>): boolean {
  const isRuledOut = cells.every(({ verdict }) => verdict === "blocked" || verdict === "not-selected");
  return isRuledOut && isAssigned && !isStranded && missedPools.length === 0;
}

function reasonsIn<Place>(grid: Grid<Place>, rows: readonly number[], columns: readonly number[]): Reason<Place>[] {
  const reached = grid.gaps.map((gap) => ({ ...gap, rows: new Set<number>(), columns: new Set<number>() }));
  for (const row of rows)
    for (const column of columns)
      for (const index of grid.workloads[row]?.cells[column]?.gaps ?? []) {
        reached[index]?.rows.add(row);
        reached[index]?.columns.add(column);
      }
  const met = reached.filter(({ rows }) => rows.size > 0);
  return groupsOf(met, ({ reason }) => reason)
    .map((gaps) => ({ gaps, weight: new Set(gaps.flatMap(({ rows }) => [...rows])).size }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ gaps }) => ({ reason: gaps[0].reason, remedy: gaps[0].remedy, gaps }));
}

/** "2 stranded workloads". A part is undefined if there is nothing of its kind. */
export function titlesOf(attention: Attention<unknown>): Record<keyof Attention<unknown>, string | undefined> {
  const { stranded, uncovered, unplaced, reasons } = attention;
  const title = (count: number, noun: string, plural?: string): string | undefined =>
    count === 0 ? undefined : counted(count, noun, plural);
  return {
    stranded: title(stranded.length, "stranded workload"),
    uncovered: title(uncovered.length, "pool without an agent", "pools without an agent"),
    unplaced: title(unplaced.length, "workload that fits no known pool", "workloads that fit no known pool"),
    reasons: title(reasons.flatMap(({ gaps }) => gaps).length, "gap"),
  };
}

/** For a workload that fits no pool: the one with the fewest taints in its way, as the rest of a sentence. */
export function obstacleOf({ cells }: Row<unknown>, pools: readonly Column<unknown>[]): string {
  const blocked = pools.flatMap((pool, index) => {
    const cell = cells[index];
    return cell?.verdict === "blocked" ? { pool, taints: blockersOf(cell, pool) } : [];
  });
  const [nearest, ...others] = blocked.sort((a, b) => a.taints.length - b.taints.length);
  if (!nearest)
    return cells.some(({ verdict }) => verdict === "unknown") ? "fits no pool" : "selects none of the pools";
  const rest = others.length > 0 ? `, and off ${counted(others.length, "other pool")}` : "";
  return `is kept off ${fullName(nearest.pool)} by ${nearest.taints.map(taintName).join(" and ")}${rest}`;
}
