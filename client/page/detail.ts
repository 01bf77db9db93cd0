// What stands below the grid: the active square in words, and each of its gaps.
import type { GridGap } from "../../server/src/placement/grid";
import { button, element, link, type Child } from "./dom";
import type { Square } from "./squares";

const KEYS = "W asks why, Enter opens the source, Space shows it, / filters.";

/** With no `explain`, the square is about no workload. */
export function detailOf(
  { description, gaps = [] }: Square,
  open: (place: number) => void,
  explain?: () => void,
): HTMLElement[] {
  const lines = gaps.map((gap) => element("div", "gap", `${gap.reason} `, ...linkTo(gap, open), gap.remedy));
  const why = explain ? [button("Why?", explain), " "] : [];
  return [element("div", "sentence", ...why, description, ...lines), element("div", "keys", KEYS)];
}

function linkTo({ file, at }: GridGap<number>, open: (place: number) => void): Child[] {
  return file === undefined || at === undefined ? [] : ["See ", link(file, at, open), ". "];
}
