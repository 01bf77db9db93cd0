// `.Values.list`, written where a `with` or `range` has made the dot one of the values.
import { NotChecked } from "../../../base/limits";
import {
  fieldsNamed,
  isAction,
  isControl,
  type Action,
  type Control,
  type TemplateNode,
} from "../../../lang/helm/syntax/ast";
import type { InputPath } from "../../../lang/helm/values/input-path";
import type { RootlessSite } from "../../../model/facts/templates";
import { trailStep } from "../../../model/trail";
import type { ChartAnalysis } from "../render/analysis";
import { templateIn } from "../chart/chart";
import { manifestsOf } from "../values/instances";

const ONE_VALUE = /^\$?\.Values(\.\w+)+$/;

/** For an input that nothing reads. */
export function rootlessSites(input: InputPath, { chart, project }: ChartAnalysis): RootlessSite[] {
  const name = `.Values.${input.join(".")}`;
  const found = manifestsOf(chart).flatMap((file) => {
    const template = templateIn(file, project);
    return !template || template instanceof NotChecked ? [] : [...withOtherDot(template.body, undefined)];
  });
  return found.flatMap(({ action, block }) => {
    const { source, span } = action;
    const changes = fieldsNamed(action, input.at(-1) ?? "")
      .filter(({ start, end }) => source.text.slice(start, end) === name)
      .flatMap(({ start }) => source.change(start, start, "$") ?? []);
    // A template may put the values into the dot itself.
    if (changes.length === 0 || source.text.includes('"Values"')) return [];
    const repair = { title: `change ${name} to $${name}`, patch: { changes, risky: true } };
    const trail = [trailStep("changes-dot", block.span)];
    return { kind: "rootless", at: { span, trail }, name, block: block.kind, repair };
  });
}

/** The actions whose dot is a value, each with the block that makes it so. */
function* withOtherDot(
  nodes: readonly TemplateNode[],
  block: Control | undefined,
): Generator<{ action: Action; block: Control }> {
  for (const node of nodes) {
    if (block && isAction(node)) yield { action: node, block };
    if (!isControl(node)) continue;
    yield* withOtherDot(node.body, node.kind === "if" ? block : isOfValue(node) ? node : undefined);
    yield* withOtherDot(node.otherwise, block);
  }
}

function isOfValue({ source, pipeline: { commands } }: Control): boolean {
  const [only, ...others] = commands;
  return only !== undefined && others.length === 0 && ONE_VALUE.test(source.text.slice(only.start, only.end));
}
