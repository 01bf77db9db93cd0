// Blocks that were copied, and still name the input that they were copied from.
import { groupBy, startsWith } from "../../../base/collections";
import { spanKey, type TextChange } from "../../../base/span";
import { isNull } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import { OTHER_POD_FIELDS } from "../../../catalog/kubernetes";
import { textAt } from "../../../lang/helm/edit/action-edits";
import type { Guard } from "../../../lang/helm/evaluate/text";
import { trailOf } from "../../../lang/helm/output/document";
import { fieldsNamed, type Action } from "../../../lang/helm/syntax/ast";
import { keyOf, showInput, type InputPath } from "../../../lang/helm/values/input-path";
import { withGuess, type Guess } from "../../../lang/helm/values/values";
import type { ForeignSite, GuardSite, Repair } from "../../../model/facts/templates";
import type { ChartAnalysis } from "../render/analysis";
import { onePerWay, type Use } from "../render/lists";
import { isTaken, tryForm } from "./forms";
import type { Blamed } from "./spoilt";

/** An input such as the affinity, printed as a list. */
export function foreignSites({ landings, forms }: ChartAnalysis): Blamed<ForeignSite>[] {
  const foreign = landings.filter(({ input }) => OTHER_POD_FIELDS.has(input.at(-1) ?? ""));
  return onePerWay(foreign).flatMap((use) => {
    // A hole that is level with an empty key may as well be the next field.
    if (!forms.probe(use, "map").breakages.some(({ damage }) => damage.is === "form")) return [];
    const { input, actions, site, trail } = use;
    const span = (readersOf(use)[0] ?? actions.at(-1))?.span;
    const repair = renaming(use, site.kind);
    if (!span) return [];
    return {
      site: { kind: "foreign", at: { span, trail }, name: showInput(input), holds: site.kind, repair },
      key: site.holder.origin.span,
    };
  });
}

/** Has a template read the input of this name, beside the one that it reads now. */
export function renaming(use: Use, to: string): Repair | undefined {
  const name = use.input.at(-1) ?? "";
  const changes = readersOf(use).flatMap((action) =>
    fieldsNamed(action, name).flatMap(({ end }) => action.source.change(end - name.length, end, to) ?? []),
  );
  const title = `print ${showInput([...use.input.slice(0, -1), to])} in place of ${showInput(use.input)}`;
  return changes.length > 0 ? { title, patch: { changes, risky: true } } : undefined;
}

function readersOf({ input, actions, guards }: Use): Action[] {
  const near = [...actions, ...guards.slice(0, 1).map(({ action }) => action)];
  return near.filter((action) => fieldsNamed(action, input.at(-1) ?? "").length > 0);
}

/** A test of one list around the printing of another, which is dropped while the first is empty. */
export function guardSites(analysis: ChartAnalysis): GuardSite[] {
  const { uses } = analysis;
  const guarded = uses.flatMap((use) => use.guards.map((guard) => ({ use, guard })));
  return [...groupBy(guarded, ({ guard }) => spanKey(guard.action.span)).values()].flatMap((group) => {
    const printed = new Set(group.map(({ use }) => keyOf(use.input)));
    for (const { use, guard } of group) {
      const tested = guard.filled.find((input) => !printed.has(keyOf(input)) && isOtherList(input, use, analysis));
      if (tested) return mismatch(use, guard, tested, analysis);
    }
    return [];
  });
}

function isOtherList(tested: InputPath, { input }: Use, analysis: ChartAnalysis): boolean {
  const kind = listKindOf(tested.at(-1) ?? "");
  if (!kind || kind !== listKindOf(input.at(-1) ?? "") || startsWith(input, tested)) return false;
  // A switch may be named for a list too, as `useTolerations` is.
  const given = analysis.layersAt(tested).map(({ written }) => written);
  const isSwitch = given.some((value) =>
    value.kind === "map" ? value.fields.length > 0 : value.kind === "scalar" && !isNull(value),
  );
  return (
    !isSwitch && (tested.at(-1) === kind || given.some(({ kind }) => kind === "list") || isPrinted(tested, analysis))
  );
}

function isPrinted(input: InputPath, { uses }: ChartAnalysis): boolean {
  return uses.some((use) => keyOf(use.input) === keyOf(input));
}

function mismatch(use: Use, { action }: Guard, tested: InputPath, analysis: ChartAnalysis): GuardSite[] {
  const { renderer, guesses, input, actions } = use;
  const without = (empty: InputPath): Guess[] => withGuess(guesses, { input: empty, be: "data", data: [] });
  const { arrivals } = tryForm(use, "entries");
  if (tryForm({ ...use, guesses: without(tested) }, "entries").arrivals.length >= arrivals.length) return [];

  const printer = actions.findLast((each) => fieldsNamed(each, input.at(-1) ?? "").length > 0);
  const [inGuard, inBody] = [operandOf(action, tested), printer && operandOf(printer, input)];
  const repair = (title: string, change: TextChange | undefined, kept: InputPath, other: InputPath): Repair[] => {
    const patched = change && renderer.patched([change]);
    const works = patched && isTaken(tryForm({ renderer: patched, guesses: without(other), input: kept }, "entries"));
    return works ? [{ title: `${title} ${showInput(kept)} instead`, patch: { changes: [change], risky: true } }] : [];
  };
  const repairs =
    inGuard && inBody
      ? [
          ...repair("test", inGuard.replace(inBody.text), input, tested),
          ...repair("print", inBody.replace(inGuard.text), tested, input),
        ]
      : [];
  // If only the tested list has no place of its own, it is the body that was copied.
  const isElsewhere = analysis.uses.some(
    (other) => keyOf(other.input) === keyOf(input) && other.renderer.file !== renderer.file,
  );
  if (isElsewhere && !isPrinted(tested, analysis)) repairs.reverse();
  return [
    {
      kind: "guard",
      at: { span: action.span, trail: trailOf(actions) },
      tested: showInput(tested),
      printed: showInput(input),
      repairs,
    },
  ];
}

/** The one place where an action names an input. */
function operandOf(
  action: Action,
  input: InputPath,
): { text: string; replace(text: string): TextChange | undefined } | undefined {
  const [operand, ...others] = fieldsNamed(action, input.at(-1) ?? "");
  if (!operand || others.length > 0) return undefined;
  const { source } = action;
  return { text: textAt(source, operand), replace: (text) => source.change(operand.start, operand.end, text) };
}
