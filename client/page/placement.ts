// The page of the placement view.
import { groupsOf } from "../../server/src/base/collections";
import { counted } from "../../server/src/base/display";
import { attentionIn } from "../../server/src/placement/attention";
import { clusterName } from "../../server/src/placement/grid";
import type { FromPage, LabelledGrid, Remembered, ToPage } from "../src/placement/messages";
import { AttentionView } from "./attention-view";
import { mostUrgent, offer, withAttention } from "./choosers";
import { detailOf } from "./detail";
import { byId, redraw, setText } from "./dom";
import { whyEmpty } from "./empty";
import { GridView } from "./grid-view";
import { WhyView } from "./why-view";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Remembered | undefined;
  setState(state: Remembered): void;
};

const extension = acquireVsCodeApi();
const choosers = { scope: byId("scope", HTMLSelectElement), cluster: byId("cluster", HTMLSelectElement) };
const filters = { workloads: byId("workloads", HTMLInputElement), pools: byId("pools", HTMLInputElement) };
const [grid, detail] = [byId("grid", HTMLElement), byId("detail", HTMLElement)];

/** Absent until the server has answered. */
let known: Extract<ToPage, { type: "grids" }> | undefined;
let shown: LabelledGrid | undefined;
let whyEdition = 0;
const remembered = extension.getState();
let [chosenRoot, chosenCluster, askedUri] = [remembered?.root, remembered?.cluster, remembered?.uri];
/** The scope in which `chosenCluster` was chosen. */
let rootOfChoice = chosenRoot;
filters.workloads.value = remembered?.filters.workloads ?? "";
filters.pools.value = remembered?.filters.pools ?? "";

const open = (place: number, keepsFocus = false): void =>
  extension.postMessage({ type: "open", place, edition: known?.edition ?? 0, keepsFocus });
const view = new GridView(grid, {
  open,
  explain,
  describe: (square, ask) => redraw(detail, detailOf(square, open, ask)),
});
const attention = new AttentionView(byId("attention", HTMLElement), {
  open,
  explain(row, column) {
    view.moveTo(view.rows.positionOf(row), view.columns.positionOf(column));
    explain(row, column);
  },
});
const why = new WhyView(byId("why", HTMLElement), {
  open: (place) => extension.postMessage({ type: "openInWhy", place, edition: whyEdition }),
  closed() {
    extension.postMessage({ type: "whyClosed" });
    if (document.hasFocus() && !document.activeElement?.closest("header, #attention, #detail")) view.focus();
  },
});

function explain(row: number, column?: number): void {
  if (known && shown)
    extension.postMessage({ type: "why", grid: known.grids.indexOf(shown), row, column, edition: known.edition });
}

function receive(message: ToPage): void {
  switch (message.type) {
    case "grids":
      known = message;
      choose();
      render();
      break;
    case "show": {
      const before = shown;
      [chosenRoot, askedUri] = [message.root ?? chosenRoot, message.uri];
      choose(message.clusters);
      filters.workloads.value = message.filters?.workloads ?? filters.workloads.value;
      filters.pools.value = message.filters?.pools ?? filters.pools.value;
      if (message.filters !== undefined || shown !== before) renderFromStart();
      else render();
      // The user may have gone back to typing while the scope was read.
      if (document.hasFocus() && !(document.activeElement instanceof HTMLInputElement)) view.focus();
      break;
    }
    case "why":
      whyEdition = message.edition;
      why.show(message);
      // The answer has taken most of the grid's height.
      if (message.isNew) view.moveTo(view.rows.position, view.columns.position);
      break;
    case "trouble":
      setText(byId("trouble", HTMLElement), message.text);
  }
}

/** Keeps to the user's choice, unless it is none of the `wanted` clusters. With no choice, goes where attention is needed. */
function choose(wanted: readonly string[] = []): void {
  const grids = known?.grids ?? [];
  const { root } = grids.find((each) => each.root === chosenRoot) ?? grids[0] ?? {};
  const clusters = grids.filter((each) => each.root === root);
  const named = clusters.filter((each) => wanted.includes(clusterName(each)));
  const open = named.length > 0 ? named : clusters;
  shown = open.find((each) => clusterName(each) === chosenCluster) ?? mostUrgent(open);
  // A cluster may go for a while in the middle of an edit, and is then still the choice.
  if (shown && (chosenCluster === undefined || named.length > 0 || shown.root !== rootOfChoice)) {
    [chosenCluster, rootOfChoice] = [clusterName(shown), shown.root];
  }
  const scopes = groupsOf(grids, (each) => each.root);
  offer(choosers.scope, new Map(scopes.map((all) => [all[0].root, withAttention(all[0].label, all)])), root);
  offer(
    choosers.cluster,
    new Map(clusters.map((each) => [clusterName(each), withAttention(clusterName(each), [each])])),
    shown && clusterName(shown),
  );
}

function render(): void {
  const typed = { workloads: filters.workloads.value, pools: filters.pools.value };
  extension.setState({ uri: askedUri, root: chosenRoot, cluster: chosenCluster, filters: typed });
  if (!known) return;
  view.update(shown, typed);
  const [rows, columns] = [view.rows.lines.map(({ index }) => index), view.columns.lines.map(({ index }) => index)];
  const [workloads, pools] = [shown?.workloads.length ?? 0, shown?.pools.length ?? 0];
  if (!shown || grid.hidden) attention.hide();
  else attention.update(shown, attentionIn(shown, rows, columns), rows.length + columns.length === workloads + pools);
  const counts = [share(rows.length, workloads, "workload"), share(columns.length, pools, "pool")];
  setText(byId("counts", HTMLElement), counts.join(", "));
  const clusters = known.grids.filter(({ root }) => root === shown?.root);
  setText(byId("empty", HTMLElement), grid.hidden ? whyEmpty(shown, clusters, typed) : "");
}

function renderFromStart(): void {
  render();
  view.moveTo(1, 1);
}

function share(shown: number, all: number, noun: string): string {
  return shown === all ? counted(all, noun) : `${shown} of ${counted(all, noun)}`;
}

choosers.scope.addEventListener("change", () => {
  chosenRoot = choosers.scope.value;
  why.close();
  choose();
  renderFromStart();
});

choosers.cluster.addEventListener("change", () => {
  chosenCluster = choosers.cluster.value;
  why.close();
  choose();
  renderFromStart();
});

for (const box of Object.values(filters)) {
  box.addEventListener("input", render);
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") {
      box.value = "";
      render();
    } else if (event.key === "Enter" || event.key === "ArrowDown") {
      event.preventDefault();
      view.focus();
      view.moveTo(view.rows.position, view.columns.position);
    }
  });
}

grid.addEventListener("keydown", (event) => {
  if (event.key === "Escape") why.close();
  if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  filters.workloads.focus();
  filters.workloads.select();
});

window.addEventListener("focus", () => {
  if (document.activeElement === document.body && !why.focus()) view.focus();
});

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => receive(data));
extension.postMessage({ type: "ready" });
