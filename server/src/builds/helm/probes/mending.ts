// Finds the edit that makes a template print a list well, by trying the usual ones from the smallest up.
import type { Span, TextChange } from "../../../base/span";
import { isNull } from "../../../base/value";
import { listKindOf, mentionsList } from "../../../catalog/keywords";
import {
  dashEdit,
  formEdits,
  guardEdits,
  indentOf,
  keyEdit,
  layoutEdits,
  misuseEdits,
  operandEdits,
  rootEdits,
  seamEdits,
  type ActionEdit,
} from "../../../lang/helm/edit/action-edits";
import { KeyBlock, linePlaceOf } from "../../../lang/helm/edit/blocks";
import { headOf, innerColumn } from "../../../lang/helm/output/lines";
import type { Action } from "../../../lang/helm/syntax/ast";
import type { ChartAnalysis } from "../render/analysis";
import type { Use } from "../render/lists";
import type { TemplateRenderer } from "../render/renderer";
import { tryForm, type SampleForm } from "./forms";
import type { BrokenOutput, Probe, Spot } from "./probe";
import { workloadIn } from "./workloads";

export type Mending = ActionEdit & { readonly changes: readonly TextChange[] };

/** Each try renders the template, and the usual faults need fewer than ten. */
const MOST_TRIES = 120;

export function mend(use: Use, form: SampleForm, breakage: BrokenOutput, analysis: ChartAnalysis): Mending | undefined {
  // A template may spoil a list in several places, and each has a repair of its own.
  const emptyForm = form === "null" ? form : "empty";
  const [oldEntries, oldEmpty] = [tryForm(use, "entries"), tryForm(use, emptyForm)];
  const oldOfOthers = new Map<Use, Probe>();

  const works = (renderer: TemplateRenderer, at: Span): boolean => {
    const { arrivals, breakages } = tryForm({ ...use, renderer }, "entries");
    const isMended =
      form === "entries"
        ? arrivals.length > oldEntries.arrivals.length && breakages.length < oldEntries.breakages.length
        : arrivals.length >= oldEntries.arrivals.length && breakages.length === 0;
    // A dash that is left over makes an entry of nothing.
    if (!isMended || arrivals.some(({ entries }) => entries.some(({ written }) => isNull(written)))) return false;
    const spoiltEmpty = tryForm({ ...use, renderer }, emptyForm).breakages.length;
    if (spoiltEmpty > 0 && spoiltEmpty >= oldEmpty.breakages.length) return false;
    return analysis.usesNear(use.renderer, at).every((other) => {
      const [old, now] = [
        oldOfOthers.get(other) ?? tryForm(other, "entries"),
        tryForm({ ...other, renderer }, "entries"),
      ];
      oldOfOthers.set(other, old);
      return now.arrivals.length >= old.arrivals.length && now.breakages.length <= old.breakages.length;
    });
  };
  let tries = 0;
  for (const edit of candidates(use, breakage)) {
    if (tries++ === MOST_TRIES) break;
    const changes = edit.changes.filter((change) => change !== undefined);
    const renderer = changes.length === edit.changes.length ? use.renderer.patched(changes) : undefined;
    if (renderer && works(renderer, edit.at)) return { ...edit, changes };
  }
  return undefined;
}

/** The actions of a chain that are about this list. A helper for any value is never to blame. */
export function editableActions(actions: readonly Action[], { engine }: TemplateRenderer): Action[] {
  return actions.filter((action, index) => index === actions.length - 1 || engine.focus.isParticular(action));
}

function* candidates(
  { renderer, input, guards: tests }: Use,
  { damage, argumentErrors, spots, isInDoubt }: BrokenOutput,
): Iterable<ActionEdit> {
  if (damage.is === "enclosed") {
    // Moved to the left, the map's own fields would join the pod's spec. That parses, and is no repair.
    const around = tests.map(({ action }) => action);
    yield* spots.flatMap(({ actions }) =>
      editableActions(actions, renderer).flatMap((action) => operandEdits(action, around)),
    );
    return;
  }
  const [argumentError] = argumentErrors;
  yield* rootEdits(argumentErrors);
  const misused =
    argumentError && editableActions(argumentError.actions, renderer)[0] === argumentError.actions[0]
      ? misuseEdits(argumentError)
      : [];
  yield* misused;
  const name = input.at(-1) ?? "";
  for (const spot of spots.toSorted((a, b) => Number(!a.key) - Number(!b.key))) {
    const chain = editableActions(spot.actions, renderer).toReversed();
    const specColumn = workloadIn(spot.lines)?.column;
    // The outermost first: a helper that prints well for its other callers stays as it is.
    const layouts = chain.flatMap((action, depth) =>
      layoutEdits(action, widthsFor(spot, specColumn, chain.slice(0, depth))),
    );
    const forms = [...misused, ...chain.flatMap(formEdits)];
    const [outermost] = chain;
    const key = listKindOf(name) ?? "tolerations";
    const keys = outermost && !spot.key && specColumn !== undefined ? [keyEdit(outermost, key, specColumn)] : [];
    const guards = chain.flatMap(guardEdits);
    const seams = [...seamEdits(nearby(spot)), ...chain.flatMap((action) => dashEdit(action) ?? [])];

    const [shifts, moves] = blockEdits(spot);

    const singles = [...seams, ...forms.slice(misused.length), ...layouts, ...keys, ...guards, ...shifts];
    yield* singles.filter((edit) => edit !== undefined);
    for (const first of [...forms, ...keys, ...seams]) yield* layouts.flatMap((layout) => both(first, layout));
    for (const guard of guards) yield* [...forms, ...layouts].flatMap((first) => both(first, guard));
    for (const seam of seams) yield* [...forms, ...seams].flatMap((other) => (other === seam ? [] : both(seam, other)));
    // Away from unknown text any list parses, so a move would not show that this one is at fault.
    if (!isInDoubt) yield* moves;
  }
}

/** For a key that is not level with the fields of the pod's spec, and for a block in the middle of something else. */
function blockEdits({ key, lines }: Spot): [shifts: ActionEdit[], moves: ActionEdit[]] {
  const workload = workloadIn(lines.filter((line) => line !== key));
  const [place, target] = [key && linePlaceOf(key), workload && linePlaceOf(workload.spec)];
  const [block, at] = [place && KeyBlock.at(place, mentionsList), key && headOf(key).span];
  if (!key || !place || !at || !workload) return [[], []];
  const by = workload.column - key.column;
  const shifts = [place.shifted(by), block?.replacement(block.shifted(by))].map((change) => ({
    title: "line the key up with the fields of the pod's spec",
    at,
    changes: [change],
  }));
  const changes = [
    block?.removal(),
    block && target?.source === place.source ? target.below(block.shifted(by)) : undefined,
  ];
  return [
    by === 0 ? [] : shifts,
    [{ title: "move the block to the top of the pod's spec", at, changes, isRisky: true }],
  ];
}

/** The columns where the entries, or a key that comes with them, would fit, less what the callers add. */
function widthsFor({ key, lines, line }: Spot, specColumn: number | undefined, callers: readonly Action[]): number[] {
  const others = lines.slice(0, lines.indexOf(line));
  const underKey = key ? [innerColumn(others, key), key.column + 2, key.column] : [];
  const afterDash = line.content.startsWith("- ") ? [line.indent + 2] : [];
  const inSpec = specColumn === undefined ? [] : [specColumn + 2, specColumn, specColumn - 2];
  const added = callers.reduce((sum, action) => sum + (indentOf(action) ?? 0), 0);
  return [...new Set([...underKey, ...afterDash, ...inSpec].map((column) => column - added))].filter(
    (width) => width >= 0,
  );
}

/** The text from the list's key to the line after its last entry. */
function nearby({ line, key = line, lines }: Spot): Spot["line"]["pieces"] {
  const last = lines.findLastIndex(({ pieces }) => pieces.some(({ of }) => of?.sampled));
  return lines.slice(lines.indexOf(key), Math.max(last, lines.indexOf(line)) + 1).flatMap(({ pieces }) => pieces);
}

function both(first: ActionEdit | undefined, second: ActionEdit | undefined): ActionEdit[] {
  if (!first || !second) return [];
  const changes = [...first.changes, ...second.changes];
  const title = `${first.title} and ${second.title}`;
  return [{ title, at: first.at, changes, changesForm: first.changesForm }];
}
