// Groups the resources that write to a node by the node that they are known to mean.
import { groupBy } from "../../../base/collections";
import { quote } from "../../../base/display";
import { combine, type Patch } from "../../../base/edit";
import type { Value } from "../../../base/value";
import { DEFAULT_FIELD_MANAGER, METADATA_WRITERS, NODE_TAINT } from "../../../catalog/terraform/resources";
import { moveBlocks, moveForEachInto, removedBlockFor, setArgument } from "../../../lang/hcl/edit/resources";
import { asText, asTruth, unlessInvalid } from "../../../lang/hcl/evaluate/values";
import { ignoredPartOf } from "../../../lang/hcl/modules/lifecycle";
import { isOverridden } from "../../../lang/hcl/modules/module";
import type { Block, Item } from "../../../lang/hcl/syntax/ast";
import {
  attributeOf,
  blocksOf,
  isDynamic,
  labelOf,
  nameOf,
  referencesIn,
  spanOf,
  stepsOf,
  textOf,
} from "../../../lang/hcl/syntax/walk";
import type { KnownEntries, ManagedNode, NodeWriter, Tainter } from "../../../model/facts/drift";
import type { Entry } from "../../../model/lists/entry";
import { trailStep } from "../../../model/trail";
import { givenArgument, isLive, nestedIn, type Live, type LiveBlock } from "../arguments";
import { isEntryBlock } from "./resource-body";
import { blocksIn } from "./block-lists";
import type { Plan, Planned, PlannedObject } from "../plan";
import { configurationOf, isSameCluster, type ProviderConfiguration } from "../providers";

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

// Whether the `kubernetes_node_taint` resources of one node can become one, and how.

export type TaintResource = Planned & KnownEntries;

/** What the resource that stays has too, or can do without. */
const DISPENSABLE = new Set(["metadata", "taint", "field_manager", "force", "provider"]);

export function mayBeReferredTo({ block, module: { module } }: Planned): boolean {
  const readers = ["resource", "data", "module", "output", "provider", "check", "moved", "import"];
  const nodes = [...readers.flatMap((type) => module.blocks(type)), ...module.locals.values()];
  return !module.isWhole || referencesIn(nodes).some(({ steps }) => isAddressOf(block, steps));
}

export function mergeTainters(
  gone: TaintResource,
  kept: TaintResource,
  all: readonly TaintResource[],
  hasRival: boolean,
): Patch | undefined {
  if (gone.module !== kept.module || [gone, kept].some(({ block }) => isOverridden(block))) return undefined;
  if (mayBeReferredTo(gone)) return undefined;
  if (gone.block === kept.block) return joinInstances(gone, all);

  const [from, into] = [gone.block, kept.block];
  if ([from, into].some((block) => attributeOf(block, "count") ?? attributeOf(block, "for_each"))) return undefined;
  // Another caller may give the two different nodes.
  if (gone.module.scope.called && nodeTextOf(from) !== nodeTextOf(into)) return undefined;
  if (!from.items.every((item) => isDispensable(item, into))) return undefined;

  const rivalOf = ({ key }: Entry): Entry | undefined =>
    kept.entries.find((own) => key.text && own.key.text === key.text);
  const repeats = gone.entries.filter(rivalOf);
  const isCopy = (entry: Entry): boolean =>
    (["value", "effect"] as const).every(
      (role) => entry[role].text !== undefined && entry[role].text === rivalOf(entry)?.[role].text,
    );
  const dropped = repeats.map(({ written }) =>
    isEntryBlock(written) && !written.instance.dynamic ? written.instance.body : undefined,
  );
  if (!repeats.every(isCopy) || dropped.includes(undefined)) return undefined;

  const moved = taintsOf(from).filter((block) => !dropped.includes(block));
  if (referencesIn(moved).some(({ steps }) => isAddressOf(into, steps))) return undefined;
  if (!hasRival) return moveBlocks(moved, from, into);
  // The other field manager goes on owning the list, and to destroy its resource would then conflict for ever.
  return combine([moveBlocks(moved, from, into, removedBlockFor(from)), setArgument(into, "force", true)]);
}

/** A `for_each` over the taints of one node becomes a dynamic block. */
function joinInstances({ block, module }: TaintResource, all: readonly TaintResource[]): Patch | undefined {
  const [taint, ...others] = taintsOf(block);
  const keys = all
    .filter((each) => each.block === block && each.module === module)
    .flatMap(({ entries }) => entries.map(({ key }) => key.text));
  const readsEach = referencesIn(block.items.filter((item) => item !== taint)).some(({ steps }) => steps[0] === "each");
  if (!taint || others.length > 0 || isDynamic(taint) || readsEach || new Set(keys).size < keys.length)
    return undefined;
  return blocksOf(block, "lifecycle").length > 0 ? undefined : moveForEachInto(block, taint);
}

function isDispensable(item: Item, kept: Block): boolean {
  if (nameOf(item) === "depends_on") return referencesIn([item]).every(({ steps }) => isAddressOf(kept, steps));
  if (item.kind === "block" && item.type === "lifecycle")
    return item.items.every((each) => nameOf(each) === "ignore_changes");
  return DISPENSABLE.has(nameOf(item));
}

function isAddressOf(resource: Block, [type, name]: readonly string[]): boolean {
  return type === labelOf(resource) && name === labelOf(resource, 1);
}

function taintsOf({ items }: Block): Block[] {
  return items.filter((item): item is Block => item.kind === "block" && nameOf(item) === "taint");
}

function nodeTextOf(resource: Block): string | undefined {
  const name = attributeOf(blocksOf(resource, "metadata")[0], "name");
  return name && textOf(name.value);
}
