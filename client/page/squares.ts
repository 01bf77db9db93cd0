// What each square of the grid shows and says.
import { counted, withoutControls } from "../../server/src/base/display";
import {
  blockersOf,
  fullName,
  gapsOfCell,
  taintName,
  VERDICTS,
  type Cell,
  type Column,
  type GridGap,
  type Row,
} from "../../server/src/placement/grid";
import type { Caption } from "./captions";
import { element, symbol } from "./dom";

export interface Square extends Caption {
  readonly role: "columnheader" | "rowheader" | "gridcell";
  readonly className: string;
  readonly symbol?: string;
  /** All of it, in a sentence, since its two lines may be cut short. */
  readonly description: string;
  /** Where it leads. */
  readonly at?: number;
  /** Why it is unknown. */
  readonly gaps?: readonly GridGap<number>[];
}

export const SYMBOLS = { fits: "✓", blocked: "✕", "not-selected": "–", unknown: "?" };

const UNASSIGNED = " The files do not say which cluster it goes to.";

export const CORNER: Square = {
  role: "columnheader",
  className: "corner",
  title: "Workload",
  subtitle: "",
  description: "Each row is a workload, and each column a pool.",
};

/** `shown` is as much of the square's own caption as there is room for. */
export function draw(square: Square, shown: Caption = square): HTMLElement {
  const { role, className, title, subtitle, description, at, gaps = [] } = square;
  const lines = [
    element("div", "title", ...(square.symbol === undefined ? [] : [symbol(square.symbol)]), shown.title),
    ...(subtitle ? [element("div", "subtitle", shown.subtitle)] : []),
  ];
  const drawn = element("div", `square ${className}${at === undefined ? "" : " link"}`, ...lines);
  drawn.role = role;
  drawn.title = withoutControls([description, ...gaps.map(({ reason }) => reason)].join(" "));
  if (shown !== square) drawn.ariaLabel = `${title}, ${subtitle}`;
  return drawn;
}

export function workloadSquare(workload: Row<number>, caption: Caption): Square {
  const { kind, namespace, file, isUnread, isAssigned, isStranded, missedPools, at } = workload;
  const description = isUnread
    ? `There may be workloads in text that cannot be read, ${whereIs(file)}.`
    : `${kind} ${fullName(workload)}${namespace ? ` of the namespace ${namespace}` : ""}, ${whereIs(file)}.${isAssigned ? "" : UNASSIGNED}`;
  const square: Square = { role: "rowheader", className: "workload", ...caption, description, at };
  if (isStranded)
    return { ...square, className: "workload stranded", symbol: "✕", description: `${description} It is stranded.` };
  if (missedPools.length === 0) return square;
  const missed = `${description} ${counted(missedPools.length, "pool goes", "pools go")} without it.`;
  return { ...square, className: "workload uncovered", symbol: "!", description: missed };
}

export function poolSquare(pool: Column<number>, caption: Caption): Square {
  const { kind, file, taints, hasOtherTaints, isUnread, at } = pool;
  const listed = [...taints.map(taintName), ...(hasOtherTaints ? ["any that cannot be read"] : [])];
  const description = isUnread
    ? `There may be pools in text that cannot be read, ${whereIs(file)}.`
    : `${kind} ${fullName(pool)}, ${whereIs(file)}. Taints: ${listed.join(", ") || "none"}.`;
  return { role: "columnheader", className: "pool", ...caption, description, at };
}

export function cellSquare(
  workload: Row<number>,
  pool: Column<number>,
  cell: Cell<number>,
  ofGrid: readonly GridGap<number>[],
): Square {
  const [{ verdict }, gaps] = [cell, gapsOfCell(cell, ofGrid)];
  const [who, where] = [fullName(workload), fullName(pool)];
  const blockers = blockersOf(cell, pool);
  const taints =
    (blockers.length > 1 ? `${blockers.length} taints: ` : "") + blockers.map(({ text }) => text).join(", ");
  const descriptions = {
    fits: `${who} fits ${where}.`,
    blocked: `${who} is kept off ${where} by ${blockers.map(taintName).join(" and ")}.`,
    "not-selected": `${who} does not select ${where}: it asks for other labels, or for another node.`,
    unknown: `It is not known whether ${who} fits ${where}.`,
  };
  return {
    role: "gridcell",
    className: verdict,
    symbol: SYMBOLS[verdict],
    title: VERDICTS[verdict],
    subtitle: gaps[0]?.reason ?? taints,
    description: descriptions[verdict],
    at: gaps[0]?.at ?? cell.at,
    gaps,
  };
}

function whereIs(file: string | undefined): string {
  return file === undefined ? "written outside this project" : `in ${file}`;
}
