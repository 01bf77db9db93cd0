// The pickers for the scope and the cluster, whose choices say where attention is needed.
import { withoutControls } from "../../server/src/base/display";
import { attentionIn, titlesOf } from "../../server/src/placement/attention";
import type { Grid } from "../../server/src/placement/grid";

/** "prod: 2 stranded workloads, 1 gap" */
export function withAttention(name: string, grids: readonly Grid<number>[]): string {
  const all = grids.map((grid) => attentionIn(grid));
  const { stranded, uncovered, reasons } = titlesOf({
    stranded: all.flatMap((each) => each.stranded),
    uncovered: all.flatMap((each) => each.uncovered),
    unplaced: [],
    reasons: all.flatMap((each) => each.reasons),
  });
  const parts = [stranded, uncovered, reasons].filter(Boolean).join(", ");
  // The sign stays in sight where a narrow picker cuts off the words.
  return `${stranded ? "✕ " : uncovered ? "! " : ""}${name}${parts && `: ${parts}`}`;
}

/** The first of those that have the gravest kind of trouble. */
export function mostUrgent<Item extends Grid<number>>(grids: readonly Item[]): Item | undefined {
  return (
    grids.find(({ workloads }) => workloads.some(({ isStranded }) => isStranded)) ??
    grids.find(({ workloads }) => workloads.some(({ isForEveryNode }) => isForEveryNode)) ??
    grids.find(({ workloads }) => workloads.some(({ missedPools }) => missedPools.length > 0)) ??
    grids[0]
  );
}

/** `choices` has the text for each value. A list with the same values is kept, or an edit would close it. */
export function offer(chooser: HTMLSelectElement, choices: ReadonlyMap<string, string>, chosen = ""): void {
  const values = [...choices.keys()];
  if (values.join("\0") !== [...chooser.options].map(({ value }) => value).join("\0"))
    chooser.replaceChildren(...values.map((value) => new Option("", value)));
  for (const option of chooser.options) {
    const text = withoutControls(choices.get(option.value) ?? "");
    if (option.textContent !== text) option.textContent = text;
  }
  chooser.value = chosen;
  if (chooser.parentElement) chooser.parentElement.hidden = values.length < 2;
}
