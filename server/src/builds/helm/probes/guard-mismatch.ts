// The facts for `guard-mismatch`: a test of one list around the printing of another.
import { groupBy, startsWith } from "../../../base/collections";
import type { Patch } from "../../../base/edit";
import { spanKey, type TextChange } from "../../../base/span";
import { isNull } from "../../../base/value";
import { listKindOf } from "../../../catalog/keywords";
import type { Guard } from "../../../lang/helm/evaluate/datum";
import { trailOf } from "../../../lang/helm/output/document";
import { fieldsNamed, type Action } from "../../../lang/helm/syntax/ast";
import { keyOf, showInput, type InputPath } from "../../../lang/helm/values/input-path";
import { withGuess, type Guess } from "../../../lang/helm/values/values";
import type { GuardMismatchSite } from "../../../model/facts/templates";
import type { ChartAnalysis } from "../render/analysis";
import type { InputUse } from "../render/lists";
import { textAt } from "./action-edits";
import { isValidList, lastName, runProbe } from "./probe";

export function guardMismatchSites(analysis: ChartAnalysis): GuardMismatchSite[] {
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

function isOtherList(tested: InputPath, { input }: InputUse, analysis: ChartAnalysis): boolean {
  const kind = listKindOf(lastName(tested));
  if (!kind || kind !== listKindOf(lastName(input)) || startsWith(input, tested)) return false;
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

/** Nothing, unless the printed list is lost while the tested one is empty. */
function mismatch(use: InputUse, { action }: Guard, tested: InputPath, analysis: ChartAnalysis): GuardMismatchSite[] {
  const { renderer, guesses, input, actions } = use;
  const without = (empty: InputPath): Guess[] => withGuess(guesses, { input: empty, be: "data", data: [] });
  const { validLists } = runProbe(use, "entries");
  if (runProbe({ ...use, guesses: without(tested) }, "entries").validLists.length >= validLists.length) return [];

  const printer = actions.findLast((each) => fieldsNamed(each, lastName(input)).length > 0);
  const [inGuard, inBody] = [operandOf(action, tested), printer && operandOf(printer, input)];
  const tried = (change: TextChange | undefined, kept: InputPath, other: InputPath): Patch | undefined => {
    const patched = change && renderer.patched([change]);
    const works =
      patched && isValidList(runProbe({ renderer: patched, guesses: without(other), input: kept }, "entries"));
    return works ? { changes: [change] } : undefined;
  };
  return [
    {
      kind: "guard-mismatch",
      at: { span: action.span, trail: trailOf(actions) },
      tested: showInput(tested),
      printed: showInput(input),
      isTestedPrinted: isPrinted(tested, analysis),
      isPrintedElsewhere: analysis.uses.some(
        (other) => keyOf(other.input) === keyOf(input) && other.renderer.file !== renderer.file,
      ),
      testPatch: inBody && tried(inGuard?.replace(inBody.text), input, tested),
      printPatch: inGuard && tried(inBody?.replace(inGuard.text), tested, input),
    },
  ];
}

/** The one place where an action names an input. */
function operandOf(
  action: Action,
  input: InputPath,
): { text: string; replace(text: string): TextChange | undefined } | undefined {
  const [operand, ...others] = fieldsNamed(action, lastName(input));
  if (!operand || others.length > 0) return undefined;
  const { source } = action;
  return { text: textAt(source, operand), replace: (text) => source.change(operand.start, operand.end, text) };
}
