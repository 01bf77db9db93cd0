// Leads from the view to the text, and from the text to the view.
import { commands, Range, Uri, ViewColumn, window } from "vscode";
import type { Requests } from "../../../server/src/lsp/protocol";
import { clusterName, type Heading } from "../../../server/src/placement/grid";
import type { Filters } from "./messages";

export type Answer = Requests["taintlint/placement"]["result"];
export type Location = Answer["places"][number];

/** In a group other than the view's, so that the grid stays in sight. */
export async function openBeside(
  { uri, range: { start, end } }: Location,
  ofView: ViewColumn | undefined,
  preserveFocus: boolean,
): Promise<void> {
  const target = Uri.parse(uri);
  const showing = window.visibleTextEditors.filter(({ document }) => document.uri.toString() === target.toString());
  const columns = [...showing, ...window.tabGroups.all].map(({ viewColumn }) => viewColumn);
  // After `showTextDocument` the file, and its findings, would outlive the tab by minutes.
  await commands.executeCommand("vscode.open", target, {
    viewColumn: columns.find((column) => column !== undefined && column !== ofView) ?? ViewColumn.Beside,
    selection: new Range(start.line, start.character, end.line, end.character),
    preserveFocus,
  });
}

/** The clusters that have a workload or pool of this file. */
export function clustersWith(uri: string | undefined, { grids, places, root }: Answer): string[] {
  const isThere = ({ at = -1 }: Heading<number>): boolean => places[at]?.uri === uri;
  const having = grids.filter((grid) => grid.root === root && [...grid.workloads, ...grid.pools].some(isThere));
  return uri === undefined ? [] : having.map(clusterName);
}

/** A name may be a workload's or a pool's. If it is both, the one in the file that it came from is meant. */
export function filtersFor(name: string, uri: string | undefined, { grids, places, root }: Answer): Filters {
  const likeness = ({ name: own = "", at }: Heading<number>): number => {
    if (own !== name) return Number(own.toLowerCase().includes(name.toLowerCase()));
    return at !== undefined && places[at]?.uri === uri ? 3 : 2;
  };
  const best = (headings: readonly Heading<number>[]): number =>
    headings.reduce((most, heading) => Math.max(most, likeness(heading)), 0);
  const meant = grids.filter((grid) => root === undefined || grid.root === root);
  return best(meant.flatMap(({ pools }) => pools)) > best(meant.flatMap(({ workloads }) => workloads))
    ? { workloads: "", pools: name }
    : { workloads: name, pools: "" };
}
