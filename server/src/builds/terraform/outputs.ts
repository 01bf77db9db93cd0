// What a root module gives: the arguments of all that it creates or calls, its outputs, and the charts that it installs.
import { groupBy } from "../../base/collections";
import { NotChecked } from "../../base/limits";
import type { Field, Value } from "../../base/value";
import { KUBECTL_DOCUMENTS } from "../../catalog/terraform/documents";
import { evaluate } from "../../lang/hcl/evaluate/evaluate";
import { withoutBase64 } from "../../lang/hcl/evaluate/functions/encoding";
import { list, map } from "../../lang/hcl/evaluate/values";
import type { Module } from "../../lang/hcl/modules/module";
import type { Block } from "../../lang/hcl/syntax/ast";
import { labelOf, nameOf, spanOf, textOf } from "../../lang/hcl/syntax/walk";
import type { Output } from "../output";
import type { Project } from "../project";
import { expandNested, isLive, type LiveBlock } from "./arguments";
import { releaseObjects } from "./documents/helm-release";
import { mayReceiveList } from "./files/outline";
import type { Plan, Planned } from "./plan";
import { inspectRoot, planRoot, sensitiveIn } from "./root-module";

/** These steer Terraform itself, and their expressions are no values. */
const META_ARGUMENTS = new Set(["count", "for_each", "depends_on", "lifecycle", "provider", "providers"]);

/** Throws `NotChecked` at a limit. */
export function outputsOfRoot(root: string, project: Project): readonly Output[] {
  return project.memo(`terraform-outputs:${root}`, () => evaluateRoot(root, project));
}

function evaluateRoot(root: string, project: Project): Output[] {
  const { plan, refusal } = planRoot(root, project, sensitiveIn(project));
  if (refusal instanceof NotChecked) throw refusal;
  const { sites, skipped } = inspectRoot(root, project);
  const planned = new Set<Module | undefined>(plan.liveModules().map(({ module }) => module));
  const blocks = [
    ...plan.instances("resource", () => true),
    ...plan.instances("data", () => true),
    // The arguments of a module that is itself planned are on their way to one of its blocks.
    ...plan.instances("module", (call, caller) => !planned.has(caller.moduleOf(call))),
  ].filter(isLive);
  const outputs = plan
    .liveModules()
    .slice(0, 1)
    .flatMap(({ module, scope }) => module.blocks("output").map((block) => ({ block, scope })));
  const addressed = [
    ...[...groupBy(blocks, addressOf)].map(([address, instances]) => ({ address, instances })),
    ...outputs.map((output) => ({ address: `output.${labelOf(output.block)}`, instances: [output] })),
  ];
  return [
    {
      id: root,
      receiver: "cluster",
      failures: skipped.map(({ at }) => at.file),
      read: () => ({ sites }),
    },
    ...addressed.flatMap(({ address, instances }) =>
      instances.map((instance, index): Output => {
        const value = bodyOf(instance);
        const receiver = takesLists(instance.block) ? "cluster" : "unknown";
        return {
          id: `${root} ${address} ${index}`,
          receiver,
          read: () => ({ value, sites: [], hasListsInStrings: true }),
        };
      }),
    ),
    ...releaseOutputs(plan),
  ];
}

/** Nothing shows what form a bucket, a parameter or whoever reads an output wants a list in. */
function takesLists(block: Block): boolean {
  // In JSON, the type and the labels stand outside the block's own text.
  const header = `${block.type} "${labelOf(block)}"`;
  return (
    labelOf(block) === KUBECTL_DOCUMENTS || (block.type !== "output" && mayReceiveList(`${header} ${textOf(block)}`))
  );
}

function releaseOutputs(plan: Plan): Output[] {
  return releaseObjects(plan, { edited: [] }).map(({ id, value, lists, delivery }) => {
    const { opaque, ...rest } = delivery();
    return { id, ...rest, read: () => ({ value: value(), sites: lists().sites, opaque: opaque?.() }) };
  });
}

function addressOf({ calls, block }: Planned): string {
  return [...calls.map((call) => call.block), block]
    .flatMap(({ type, labels }) => [type, ...labels.map(({ text }) => text)])
    .join(".");
}

/** Nested blocks of one type make a list. */
function bodyOf(instance: LiveBlock): Value {
  const { block, scope } = instance;
  const origin = { span: spanOf(block) };
  const items = block.items.filter((item) => !META_ARGUMENTS.has(nameOf(item)));
  const fields = [...groupBy(items, nameOf)].map(([name, [first]]): Field => {
    const nested = (): Value[] => expandNested(instance, name).blocks.map((each) => bodyOf(each));
    const value = first?.kind === "attribute" ? withoutBase64(evaluate(first.value, scope)) : list(nested(), origin);
    return { name, value, origin };
  });
  return map(fields, origin);
}
