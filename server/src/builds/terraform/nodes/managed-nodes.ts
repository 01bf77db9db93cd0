// Groups the resources that write to a node by the node that they are known to mean.
import { groupBy } from "../../../base/collections";
import { quote } from "../../../base/display";
import type { Value } from "../../../base/value";
import { DEFAULT_FIELD_MANAGER, METADATA_WRITERS, NODE_TAINT } from "../../../catalog/terraform/resources";
import { setArgument } from "../../../lang/hcl/edit/resources";
import { asText, asTruth, unlessInvalid } from "../../../lang/hcl/evaluate/values";
import { ignoredPartOf } from "../../../lang/hcl/modules/lifecycle";
import { isOverridden } from "../../../lang/hcl/modules/module";
import { attributeOf, labelOf, spanOf, stepsOf, textOf } from "../../../lang/hcl/syntax/walk";
import type { ManagedNode, NodeWriter, Tainter } from "../../../model/facts/managed-node";
import { trailStep } from "../../../model/trail";
import { givenArgument, isLive, nestedIn, type Live, type LiveBlock } from "../arguments";
import { blocksIn } from "../blocks/typed-resource";
import type { Plan, Planned, PlannedObject } from "../plan";
import { configurationOf, isSameCluster, type ProviderConfiguration } from "../provider-configuration";
import { mayBeReferredTo, mergeTainters, type TaintResource } from "./merge-tainters";

/** An instance of a resource, with the node that it writes to. */
interface Writing {
  readonly planned: Live;
  readonly configuration: ProviderConfiguration | undefined;
  /** Absent if the node is unknown, or the resource may not exist. */
  readonly node?: NodeName;
}

interface NodeName {
  readonly shown: string;
  /** A reference means one node only within one instance of its module. */
  readonly isReference: boolean;
}

export function readManagedNodes(plan: Plan): PlannedObject[] {
  return [{ sites: () => managedNodes(plan) }];
}

function* managedNodes(plan: Plan): Iterable<ManagedNode> {
  const isTainter = (type: string): boolean => Object.hasOwn(NODE_TAINT.types, type);
  const writings = (isWanted: (type: string) => boolean): Writing[] =>
    [...plan.resources(NODE_TAINT.provider, isWanted)].flatMap((planned) => writingOf(planned) ?? []);
  const tainting = writings(isTainter);
  const provider = tainting[0] && plan.versions.inForce(NODE_TAINT, labelOf(tainting[0].planned.block));
  if (!provider) return;
  const others = writings((type) => METADATA_WRITERS.includes(type)).filter(
    ({ planned }) => textIn(planned, "kind") === "Node",
  );

  for (const group of byNode([...tainting, ...others])) {
    const isTainting = ({ planned }: Writing): boolean => isTainter(labelOf(planned.block));
    yield {
      kind: "node",
      name: group[0]?.node?.shown ?? "",
      provider,
      tainters: taintersOf(group.filter(isTainting)),
      others: group.filter((writing) => !isTainting(writing)).map(writerOf),
    };
  }
}

function writingOf(planned: Planned): Writing | undefined {
  if (!isLive(planned)) return undefined;
  const [metadata] = nestedIn(planned, "metadata");
  const node = planned.isCertain && metadata ? nodeNamedIn(metadata) : undefined;
  return { planned, configuration: configurationOf(planned), node };
}

function nodeNamedIn(metadata: LiveBlock): NodeName | undefined {
  const name = textIn(metadata, "name");
  if (name !== undefined) return { shown: quote(name), isReference: false };
  const written = attributeOf(metadata.block, "name")?.value;
  const [root] = (written && stepsOf(written)) ?? [];
  if (!written || root === undefined || metadata.scope.bindings.has(root)) return undefined;
  return { shown: textOf(written), isReference: true };
}

function byNode(writings: readonly Writing[]): Writing[][] {
  return [...groupBy(writings, (writing) => writing.node?.shown ?? writing).values()].flatMap((namesakes) => {
    const groups: Writing[][] = [];
    for (const writing of namesakes) {
      const isSame = ({ configuration, planned }: Writing): boolean =>
        isSameCluster(configuration, writing.configuration) &&
        (!writing.node?.isReference || planned.module === writing.planned.module);
      if (!groups.find(([first]) => first && isSame(first))?.push(writing)) groups.push([writing]);
    }
    return groups;
  });
}

function writerOf({ planned }: Writing): NodeWriter {
  const { block, calls, element } = planned;
  const key = element?.key.kind === "scalar" ? element.key : undefined;
  const index = key ? `[${key.type === "string" ? quote(key.text) : key.text}]` : "";
  const modules = calls.map((call) => `module.${labelOf(call.block)}.`).join("");
  const trail = calls.map((call) => trailStep("module-call", spanOf(call.block, call.block.labels[0])));
  return {
    address: `${modules}${labelOf(block)}.${labelOf(block, 1)}${index}`,
    at: { span: spanOf(block, block.labels[1]), trail },
    manager: read(givenArgument(planned, "field_manager"), asText, DEFAULT_FIELD_MANAGER),
  };
}

function taintersOf(writings: readonly Writing[]): Tainter[] {
  const resources = new Map<Tainter, TaintResource>();
  for (const writing of writings) {
    const { planned } = writing;
    const { block, module } = planned;
    const resource = { ...planned, ...blocksIn(planned) };
    const tainter: Tainter = {
      ...writerOf(writing),
      entries: resource.entries,
      isComplete: resource.isComplete,
      forces: read(givenArgument(planned, "force"), asTruth, false),
      ignoresChanges: ignoredPartOf(block, ["taint"]) === "all",
      races(other) {
        const rival = resources.get(other);
        return rival?.module === module && (rival.block === block || ![rival, resource].some(mayBeReferredTo));
      },
      setManager: (name) => (isOverridden(block) ? undefined : setArgument(block, "field_manager", name)),
      mergeInto(other, hasRival) {
        const kept = resources.get(other);
        return kept && !other.ignoresChanges
          ? mergeTainters(resource, kept, [...resources.values()], hasRival)
          : undefined;
      },
    };
    // With no block the plan fails, and nothing is written.
    if (resource.entries.length > 0) resources.set(tainter, resource);
  }
  return [...resources.keys()];
}

function textIn(block: LiveBlock, name: string): string | undefined {
  return read(givenArgument(block, name), asText, undefined);
}

function read<T>(value: Value | undefined, convert: (value: Value) => T, fallback: T): T | undefined {
  return value ? unlessInvalid(() => convert(value)) : fallback;
}
