// Prints the grids of `taintlint placement` as text.
import { groupsOf } from "../base/collections";
import { counted } from "../base/display";
import { attentionIn, obstacleOf, titlesOf, type Attention } from "../placement/attention";
import {
  fullName,
  taintName,
  VERDICTS,
  type Cell,
  type Column,
  type Grid,
  type Heading,
  type Row,
} from "../placement/grid";
import { describeComparison, type PlacementSummary } from "../placement/summary";
import { placeName, type Place } from "./outcome";
import { printable } from "./terminal";

/** Where there is no terminal to ask. */
const USUAL_WIDTH = 120;
const WIDEST_NAME = 48;
const WIDEST_HEADING = 20;

const SIGNS = { fits: "+", "not-selected": ".", unknown: "?" };
const KEY_TO_WORDS = "A letter is a taint in the list of pools.";
const KEY_TO_UNASSIGNED = "* The files do not say whether it goes to this cluster.";
const KEY_TO_SIGNS = "+ fits   a, b… blocked by that taint of the pool   . not selected   ? unknown";

/** A cluster prints as a list of its workloads, a list of its pools, and a table that refers to both by number. */
export function gridsAsText(grids: readonly Grid<Place>[], summary: PlacementSummary): string {
  if (grids.length === 0) return "No workloads under these paths, and no pools in their scope.\n";
  const width = (process.stdout.columns as number | undefined) || USUAL_WIDTH;
  const blocks = [...grids.flatMap((grid) => blocksOf(grid, width)), summaryOf(summary)].filter(
    (lines) => lines.length > 0,
  );
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function blocksOf(grid: Grid<Place>, width: number): string[][] {
  const { root, cluster, pools, workloads } = grid;
  const counts = `${counted(workloads.length, "workload")}, ${counted(pools.length, "pool")}`;
  const lists = [
    [printable(`Scope ${root}${cluster === undefined ? "" : `, cluster ${cluster}`}: ${counts}`)],
    numberedList("Workloads", workloads, (row) => fullName(row) + (row.isAssigned ? "" : " *")),
    workloads.some(({ isAssigned }) => !isAssigned) ? [KEY_TO_UNASSIGNED] : [],
    numberedList("Pools", pools, fullName, taintsOf),
  ];
  if (pools.length === 0)
    return [
      ...lists,
      [
        `No pools in this ${cluster === undefined ? "scope" : "cluster"}, so there is nothing to place the workloads on.`,
      ],
    ];
  if (workloads.length === 0) return [...lists, ["No workloads under these paths."]];
  const attention = attentionIn(grid);
  return [...lists, ...table(grid, width), ...findingLists(grid, attention), gapList(attention)];
}

/** Who is stranded, and which pools go without a DaemonSet. */
function findingLists({ workloads, pools }: Grid<Place>, attention: Attention<Place>): string[][] {
  const titles = titlesOf(attention);
  const named = (all: readonly Heading<Place>[], index: number): string =>
    all[index] ? `${index + 1} ${fullName(all[index])}` : "";
  const stranded = attention.stranded.flatMap((index) =>
    workloads[index] ? `${named(workloads, index)} ${obstacleOf(workloads[index], pools)}.` : [],
  );
  const uncovered = attention.uncovered.map(
    ({ column, rows }) =>
      `${named(pools, column)} goes without ${rows.map((row) => named(workloads, row)).join(", ")}.`,
  );
  const list = (title: string | undefined, lines: readonly string[]): string[] =>
    title === undefined ? [] : [`${title}:`, ...lines.map((line) => printable(`  ${line}`))];
  return [list(titles.stranded, stranded), list(titles.uncovered, uncovered)];
}

/** Each reason with its remedy, and below it each place with the workloads and pools that it leaves unknown. */
function gapList({ reasons }: Attention<Place>): string[] {
  const lines = reasons.flatMap(({ reason, remedy, gaps }) => [
    `  ${reason} ${remedy}`,
    ...aligned(
      gaps.map(({ at, rows, columns }) => [
        "  ",
        whereIs(at),
        `${numbered("workload", rows)} on ${numbered("pool", columns)}`,
      ]),
    ),
  ]);
  return lines.length === 0 ? [] : ["Unknown", ...lines];
}

/** "pools 1-3, 7", for positions that count from 0. */
function numbered(noun: string, numbers: ReadonlySet<number>): string {
  const sorted = [...numbers].map((index) => index + 1).sort((a, b) => a - b);
  const runs = groupsOf(sorted.entries(), ([index, number]) => number - index).map((run) =>
    [...new Set([run[0][1], run.at(-1)?.[1]])].join("-"),
  );
  return `${noun}${numbers.size > 1 ? "s" : ""} ${runs.join(", ")}`;
}

function summaryOf(summary: PlacementSummary): string[] {
  const reasons = summary.noVerdict.map(({ workloads, reason }) => ["", String(workloads), reason]);
  return summary.workloads === 0 ? [] : [describeComparison(summary), ...aligned(reasons)];
}

/** A line for each pool or workload, with its `details` below it. */
function numberedList<Item extends Row<Place> | Column<Place>>(
  title: string,
  items: readonly Item[],
  nameOf: (item: Item) => string,
  details?: (item: Item) => string[],
): string[] {
  const heads = aligned(
    items.map((item, index) => [numberOf(index, items), nameOf(item), item.kind, whereIs(item.at)]),
  );
  const margin = " ".repeat(String(items.length).length + 2);
  const lines = items.flatMap((item, index) => [heads[index], ...(details?.(item) ?? []).map((line) => margin + line)]);
  return items.length === 0 ? [] : [[title, ...lines].join("\n  ")];
}

function taintsOf({ taints, hasOtherTaints }: Column<Place>): string[] {
  const known = taints.map((taint, index) => [`${letterOf(index)})`, taintName(taint), whereIs(taint.at)]);
  return [...aligned(known), ...(hasOtherTaints ? ["It may have taints that cannot be read."] : [])];
}

/** In words if those fit. Otherwise in signs, and in as many parts as the width calls for. */
function table({ pools, workloads }: Grid<Place>, width: number): string[][] {
  const nameWidth = Math.max(WIDEST_HEADING, Math.min(WIDEST_NAME, Math.floor(width / 3)));
  const labels = workloads.map(
    (each, index) => `${numberOf(index, workloads)} ${shortened(fullName(each), nameWidth)}`,
  );
  const rows = (headings: readonly string[], show: (cell: Cell<Place>) => string): string[][] => [
    ["", ...headings],
    ...workloads.map(({ cells }, index) => [labels[index] ?? "", ...cells.map(show)]),
  ];

  const names = pools.map((pool, index) => `${index + 1} ${shortened(fullName(pool), WIDEST_HEADING)}`);
  const inWords = aligned(rows(names, wordOf));
  const isAnyBlocked = workloads.some(({ cells }) => cells.some(({ verdict }) => verdict === "blocked"));
  if (inWords.every((line) => widthOf(line) <= width)) return [inWords, isAnyBlocked ? [KEY_TO_WORDS] : []];

  const numbers = pools.map((_, index) => String(index + 1));
  return [...partsOf(rows(numbers, signOf), width).map((part) => aligned(part, " ")), [KEY_TO_SIGNS]];
}

/** Each part repeats the first column, and has at least one other. */
function partsOf(rows: readonly (readonly string[])[], width: number): string[][][] {
  const widthAt = (index: number): number => rows.reduce((most, row) => Math.max(most, widthOf(row[index] ?? "")), 0);
  const [room, starts] = [width - widthAt(0), new Array<number>()];
  let left = -1;
  for (let index = 1; index < (rows[0]?.length ?? 0); index++) {
    const needed = widthAt(index) + 1;
    if (needed > left) starts.push(index);
    left = (needed > left ? room : left) - needed;
  }
  return starts.map((start, part) => rows.map((row) => [row[0] ?? "", ...row.slice(start, starts[part + 1])]));
}

function wordOf({ verdict, blockers }: Cell<Place>): string {
  return verdict === "blocked" ? `blocked by ${blockers.map(letterOf).join(",")}` : VERDICTS[verdict];
}

function signOf({ verdict, blockers }: Cell<Place>): string {
  return verdict === "blocked" ? blockers.map(letterOf).join(",") : SIGNS[verdict];
}

function whereIs(at: Place | undefined): string {
  return at ? placeName(at) : "outside this project";
}

function numberOf(index: number, all: readonly unknown[]): string {
  return String(index + 1).padStart(String(all.length).length);
}

/** a to z, then aa. */
function letterOf(index: number): string {
  return (index < 26 ? "" : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26));
}

/** One line for each row, with a user's text made safe. The last column is left ragged. */
export function aligned(rows: readonly (readonly string[])[], gap = "  "): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((text, index) => (widths[index] = Math.max(widths[index] ?? 0, widthOf(text))));
  const pad = (text: string, index: number): string => text + " ".repeat((widths[index] ?? 0) - widthOf(text));
  return rows.map((row) => printable(row.map(pad).join(gap)).replaceAll("\t", " ").trimEnd());
}

/** Loses the middle, since generated names differ at either end. */
function shortened(text: string, width: number): string {
  const letters = lettersOf(text);
  if (letters.length <= width) return text;
  const head = Math.floor(width / 2);
  return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - width)].join("");
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : lettersOf(text).length;
}

function lettersOf(text: string): string[] {
  return [...new Intl.Segmenter().segment(printable(text))].map(({ segment }) => segment);
}
