// Blocks that were copied, and still name the input that they were copied from.
import { listKindOf } from "../../../catalog/keywords";
import { OTHER_POD_FIELDS } from "../../../catalog/kubernetes";
import { textOf } from "../../../helm/action-edits";
import { type InputPath, keyOf, showInput, startsWith } from "../../../helm/input-path";
import { trailOf } from "../../../helm/rendered";
import { type Action, fieldsNamed } from "../../../helm/template";
import type { Guard } from "../../../helm/text";
import { type Guess, withGuess } from "../../../helm/values";
import type { ForeignSite, GuardSite, Repair } from "../../../scheduling/template-site";
import { groupBy } from "../../../values/group";
import { spanKey, type TextChange } from "../../../values/span";
import { isNull } from "../../../values/value";
import { isTaken, tryForm } from "../forms";
import { onePerWay, type Use } from "../outcome";
import { layersAt } from "../release";
import type { Survey } from "../survey";
import type { Blamed } from "./spoilt";

/** An input such as the affinity, printed as a list. */
export function foreignSites({ landings, forms }: Survey): Blamed<ForeignSite>[] {
  const foreign = landings.filter(({ input }) => OTHER_POD_FIELDS.has(input.at(-1) ?? ""));
  return onePerWay(foreign).flatMap((use) => {
    // A hole that is level with an empty key may as well be the next field.
    if (!forms.trial(use, "map").spoilages.some(({ damage }) => damage.is === "form")) return [];
    const { input, actions, guards, site, trail } = use;
    const name = input.at(-1) ?? "";
    const readers = [...actions, ...guards.slice(0, 1).map(({ action }) => action)].filter(
      (action) => fieldsNamed(action, name).length > 0,
    );
    const span = (readers[0] ?? actions.at(-1))?.span;
    const changes = readers.flatMap((action) =>
      fieldsNamed(action, name).flatMap(({ end }) => action.source.change(end - name.length, end, site.kind) ?? []),
    );
    const title = `print ${showInput([...input.slice(0, -1), site.kind])} instead`;
    const repair = changes.length > 0 ? { title, patch: { changes, risky: true } } : undefined;
    if (!span) return [];
    return {
      site: { kind: "foreign", at: { span, trail }, name: showInput(input), holds: site.kind, repair },
      use,
      key: site.holder.origin.span,
    };
  });
}

/** A test of one list around the printing of another, which is dropped while the first is empty. */
export function guardSites({ uses }: Survey): GuardSite[] {
  const guarded = uses.flatMap((use) => use.guards.map((guard) => ({ use, guard })));
  return [...groupBy(guarded, ({ guard }) => spanKey(guard.action.span)).values()].flatMap((group) => {
    const printed = new Set(group.map(({ use }) => keyOf(use.input)));
    for (const { use, guard } of group) {
      const tested = guard.filled.find((input) => !printed.has(keyOf(input)) && isOtherList(input, use));
      if (tested) return mismatch(use, guard, tested);
    }
    return [];
  });
}

function isOtherList(tested: InputPath, { input, stage }: Use): boolean {
  const kind = listKindOf(tested.at(-1) ?? "");
  if (!kind || kind !== listKindOf(input.at(-1) ?? "") || startsWith(input, tested)) return false;
  // A switch may be named for a list too.
  return layersAt(stage.instance, tested).every(
    ({ written }) => written.kind === "list" || isNull(written) || (written.kind === "map" && !written.fields.length),
  );
}

function mismatch(use: Use, { action }: Guard, tested: InputPath): GuardSite[] {
  const { stage, guesses, input, actions } = use;
  const without = (empty: InputPath): Guess[] => withGuess(guesses, { input: empty, be: "data", data: [] });
  const { arrivals } = tryForm(use, "entries");
  if (tryForm({ ...use, guesses: without(tested) }, "entries").arrivals.length >= arrivals.length) return [];

  const printer = actions.findLast((each) => fieldsNamed(each, input.at(-1) ?? "").length > 0);
  const [inGuard, inBody] = [operandOf(action, tested), printer && operandOf(printer, input)];
  const repair = (title: string, change: TextChange | undefined, kept: InputPath, other: InputPath): Repair[] => {
    const patched = change && stage.patched([change]);
    const works = patched && isTaken(tryForm({ stage: patched, guesses: without(other), input: kept }, "entries"));
    return works ? [{ title: `${title} ${showInput(kept)} instead`, patch: { changes: [change], risky: true } }] : [];
  };
  const repairs =
    inGuard && inBody
      ? [
          ...repair("test", inGuard.replace(inBody.text), input, tested),
          ...repair("print", inBody.replace(inGuard.text), tested, input),
        ]
      : [];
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
  return { text: textOf(source, operand), replace: (text) => source.change(operand.start, operand.end, text) };
}
