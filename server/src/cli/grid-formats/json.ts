// A released interface, which docs/command-line.md describes. Every field is always there; what is unknown is null.
import { blockersOf, type Column, type Grid, type GridTaint, type Row } from "../../placement/grid";
import type { Place } from "../outcome";
import { printableJson } from "../terminal";

const NOWHERE = { file: null, start: null, end: null };

export function json(grids: readonly Grid<Place>[]): string {
  const scopes = grids.map((grid) => ({
    root: grid.root,
    pools: grid.pools.map(poolOf),
    workloads: grid.workloads.map((workload) => workloadOf(workload, grid)),
  }));
  return printableJson({ scopes }, (_, value) => value ?? null);
}

function poolOf({ kind, name, at, taints, hasOtherTaints, isUnread }: Column<Place>): object {
  return { kind, name, ...NOWHERE, ...at, taints: taints.map(taintOf), hasOtherTaints, isUnread };
}

function workloadOf(
  { kind, name, namespace, variant, at, isUnread, cells }: Row<Place>,
  { pools, gaps }: Grid<Place>,
): object {
  const listed = pools.flatMap((pool, poolIndex) => {
    const cell = cells[poolIndex];
    if (!cell) return [];
    return {
      pool: pool.name,
      poolIndex,
      verdict: cell.verdict,
      blockers: blockersOf(cell, pool).map(taintOf),
      gaps: cell.gaps.flatMap((index) => gaps[index] ?? []).map(({ reason, at }) => ({ reason, ...NOWHERE, ...at })),
    };
  });
  return { kind, name, namespace, variant, ...NOWHERE, ...at, isUnread, cells: listed };
}

function taintOf({ key, value, effect, addedBy, at }: GridTaint<Place>): object {
  return { key, value, effect, addedBy, ...NOWHERE, ...at };
}
