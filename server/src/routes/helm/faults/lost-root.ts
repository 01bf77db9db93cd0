import type { InputPath } from "../../../helm/input-path";
import { type Action, fieldsNamed, isAction, isControl, type Node } from "../../../helm/template";
import type { Repair } from "../../../scheduling/template-site";
import { NotChecked } from "../../../values/limits";
import { templateIn } from "../chart";
import { manifestsOf } from "../release";
import type { Survey } from "../survey";

/** For a value that is unread because it is asked of the dot where a `with` or `range` has changed that. */
export function rooting(input: InputPath, { chart, project }: Survey): Repair | undefined {
  const written = `.Values.${input.join(".")}`;
  const actions = manifestsOf(chart).flatMap((file) => {
    const template = templateIn(file, project);
    return !template || template instanceof NotChecked ? [] : [...withOtherDot(template.body, false)];
  });
  const changes = actions.flatMap((action) =>
    fieldsNamed(action, input.at(-1) ?? "")
      .filter(({ start, end }) => action.source.text.slice(start, end) === written)
      .flatMap(({ start }) => action.source.change(start, start, "$") ?? []),
  );
  const title = `write $${written} inside "with" and "range"`;
  return changes.length > 0 ? { title, patch: { changes, risky: true } } : undefined;
}

function* withOtherDot(nodes: readonly Node[], isInside: boolean): Generator<Action> {
  for (const node of nodes) {
    if (isInside && isAction(node)) yield node;
    if (!isControl(node)) continue;
    yield* withOtherDot(node.body, isInside || node.kind !== "if");
    yield* withOtherDot(node.otherwise, isInside);
  }
}
