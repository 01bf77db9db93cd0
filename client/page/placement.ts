// The page of the placement view.
import { counted } from "../../server/src/base/display";
import type { FromPage, Remembered, Scope, ToPage } from "../src/placement/messages";
import { byId, element, setText } from "./dom";
import { GridView } from "./grid-view";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Remembered | undefined;
  setState(state: Remembered): void;
};

const KEYS = "Enter opens the source, Space shows it, / filters.";

const extension = acquireVsCodeApi();
const chooser = byId("scope", HTMLSelectElement);
const filters = { workloads: byId("workloads", HTMLInputElement), pools: byId("pools", HTMLInputElement) };
const [grid, detail] = [byId("grid", HTMLElement), byId("detail", HTMLElement)];

/** Absent until the server has answered. */
let known: Extract<ToPage, { type: "scopes" }> | undefined;
const remembered = extension.getState();
let [chosenRoot, askedUri] = [remembered?.root, remembered?.uri];
filters.workloads.value = remembered?.filters.workloads ?? "";
filters.pools.value = remembered?.filters.pools ?? "";

const view = new GridView(grid, {
  open: (place, keepsFocus) => extension.postMessage({ type: "open", place, edition: known?.edition ?? 0, keepsFocus }),
  describe: ({ description }) =>
    detail.replaceChildren(element("div", "sentence", description), element("div", "keys", KEYS)),
});

function receive(message: ToPage): void {
  switch (message.type) {
    case "scopes":
      known = message;
      chooser.replaceChildren(...message.scopes.map(({ label, root }) => new Option(label, root)));
      chooser.hidden = message.scopes.length < 2;
      render();
      break;
    case "show": {
      const isElsewhere = message.filters !== undefined || (message.root ?? chosenRoot) !== chosenRoot;
      [chosenRoot, askedUri] = [message.root ?? chosenRoot, message.uri];
      filters.workloads.value = message.filters?.workloads ?? filters.workloads.value;
      filters.pools.value = message.filters?.pools ?? filters.pools.value;
      if (isElsewhere) renderFromStart();
      else render();
      // The user may have gone back to typing while the scope was read.
      if (document.hasFocus() && !(document.activeElement instanceof HTMLInputElement)) view.focus();
      break;
    }
    case "trouble":
      setText(byId("trouble", HTMLElement), message.text);
  }
}

function render(): void {
  const typed = { workloads: filters.workloads.value, pools: filters.pools.value };
  extension.setState({ uri: askedUri, root: chosenRoot, filters: typed });
  if (!known) return;
  const scope = known.scopes.find(({ root }) => root === chosenRoot) ?? known.scopes[0];
  chooser.value = scope?.root ?? "";
  view.update(scope, typed);
  const counts = [
    share(view.rows.lines.length, scope?.workloads.length ?? 0, "workload"),
    share(view.columns.lines.length, scope?.pools.length ?? 0, "pool"),
  ];
  setText(byId("counts", HTMLElement), counts.join(", "));
  setText(byId("empty", HTMLElement), grid.hidden ? whyEmpty(scope) : "");
}

function renderFromStart(): void {
  render();
  view.moveTo(1, 1);
}

function share(shown: number, all: number, noun: string): string {
  return shown === all ? counted(all, noun) : `${shown} of ${counted(all, noun)}`;
}

function whyEmpty(scope: Scope | undefined): string {
  const pools = "A pool is a Node, or a node pool in Terraform, Karpenter, eksctl and the like.";
  const workloads =
    "A workload is a manifest, chart or Terraform resource that runs pods. Excluded and git-ignored ones are left out.";
  if (!scope) return `No pools or workloads were found in the open folders. ${pools} ${workloads}`;
  if (scope.pools.length === 0) return `No pools were found in ${scope.label}. ${pools}`;
  if (scope.workloads.length === 0) return `No workloads were found in ${scope.label}. ${workloads}`;
  const [noun, { value }] = view.rows.lines.length === 0 ? ["workload", filters.workloads] : ["pool", filters.pools];
  return `No ${noun} has "${value.trim()}" in its name.`;
}

chooser.addEventListener("change", () => {
  chosenRoot = chooser.value;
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
  if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  filters.workloads.focus();
  filters.workloads.select();
});

window.addEventListener("focus", () => {
  if (document.activeElement === document.body) view.focus();
});

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => receive(data));
extension.postMessage({ type: "ready" });
