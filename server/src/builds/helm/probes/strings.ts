// Templates that take a list both as entries and as a string of YAML, and ruin the string.
import { spanKey } from "../../../base/span";
import { listKindOf } from "../../../catalog/keywords";
import { indentOf, resizing } from "../../../lang/helm/edit/action-edits";
import { trailOf } from "../../../lang/helm/output/document";
import type { Action } from "../../../lang/helm/syntax/ast";
import { showInput } from "../../../lang/helm/values/input-path";
import type { BrokenListSite, Repair } from "../../../model/facts/templates";
import type { ChartAnalysis } from "../render/analysis";
import type { Use } from "../render/lists";
import { isTaken, tryForm } from "./forms";
import { editableActions } from "./mending";

const TESTS_TYPE = /\b(type|kind)(Of|Is)\b/;

/** An action that only strings reach is meant for them, and one that indents is meant for several lines. */
export function stringBranchSites(use: Use, { forms }: ChartAnalysis): BrokenListSite[] {
  const { renderer, input } = use;
  const holds = listKindOf(input.at(-1) ?? "");
  const [printer] = editableActions(use.actions, renderer);
  if (!holds || !printer || !TESTS_TYPE.test(printer.source.text) || !isTaken(forms.probe(use, "entries"))) return [];
  const isShared = ({ span }: Action): boolean => use.actions.some((each) => spanKey(each.span) === spanKey(span));
  return forms.probe(use, "string").breakages.flatMap(({ damage, spots: [spot], isInDoubt }): BrokenListSite[] => {
    const [action] = editableActions(spot?.actions ?? [], renderer);
    if (!spot?.key || !action || isInDoubt || damage.is === "misuse") return [];
    if (indentOf(action) === undefined || isShared(action)) return [];
    const at = { span: action.span, trail: trailOf(spot.actions) };
    const repair = alignment(action, indentOf(printer), use);
    // If no width mends it, the branch may be meant for another kind of string, such as a key.
    return repair
      ? [{ kind: "broken-list", at, names: [showInput(input)], holds, damage, isEmpty: false, repair }]
      : [];
  });
}

function alignment(action: Action, width: number | undefined, use: Use): Repair | undefined {
  const change = width === undefined ? undefined : resizing(action, width);
  const renderer = change && use.renderer.patched([change]);
  if (!change || !renderer || !isTaken(tryForm({ ...use, renderer }, "string"))) return undefined;
  return {
    title: `indent the string by ${String(width)}`,
    patch: { changes: [change], risky: action.span.file !== use.renderer.file },
  };
}
