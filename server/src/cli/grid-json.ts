// Prints the grids of `taintlint placement` as JSON.
import { blockersOf, gapsOfCell, type Column, type Grid, type GridTaint, type Row } from "../placement/grid";
import type { PlacementSummary } from "../placement/summary";
import { NOWHERE, type Place } from "./outcome";
import { printableJson, undefinedAsNull } from "./terminal";

/** A released interface, which docs/command-line.md describes. Every field is always there; what is unknown is null. */
export function gridsAsJson(grids: readonly Grid<Place>[], summary: PlacementSummary): string {
  const scopes = grids.map((grid) => ({
    root: grid.root,
    cluster: grid.cluster,
    pools: grid.pools.map(poolOf),
    workloads: grid.workloads.map((workload) => workloadOf(workload, grid)),
  }));
  return printableJson({ scopes, summary }, undefinedAsNull);
}

function poolOf({ kind, name, variant, at, taints, hasOtherTaints, isUnread }: Column<Place>): object {
  return { kind, name, variant, ...NOWHERE, ...at, taints: taints.map(taintOf), hasOtherTaints, isUnread };
}

function workloadOf(row: Row<Place>, { pools, gaps }: Grid<Place>): object {
  const { kind, name, namespace, variant, at, isUnread, isAssigned, isStranded, missedPools, isForEveryNode, cells } =
    row;
  const listed = pools.flatMap((pool, poolIndex) => {
    const cell = cells[poolIndex];
    if (!cell) return [];
    return {
      pool: pool.name,
      poolIndex,
      verdict: cell.verdict,
      blockers: blockersOf(cell, pool).map(taintOf),
      gaps: gapsOfCell(cell, gaps).map(({ reason, remedy, at }) => ({ reason, remedy, ...NOWHERE, ...at })),
    };
  });
  const concerns = { isStranded, missedPools, isForEveryNode };
  return { kind, name, namespace, variant, ...NOWHERE, ...at, isUnread, isAssigned, ...concerns, cells: listed };
}

function taintOf({ key, value, effect, addedBy, at }: GridTaint<Place>): object {
  return { key, value, effect, addedBy, ...NOWHERE, ...at };
}
