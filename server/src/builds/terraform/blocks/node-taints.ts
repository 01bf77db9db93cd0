// `kubernetes_node_taint` and the resources that write to the same node, and the fix that merges two of them.
import { groupBy } from "../../../base/collections";
import { quote } from "../../../base/display";
import { combine, type Patch } from "../../../base/edit";
import { memoizeByIdentity } from "../../../base/memoize";
import type { Value } from "../../../base/value";
import { DEFAULT_FIELD_MANAGER, METADATA_WRITERS, NODE_TAINT } from "../../../catalog/terraform/resources";
import { moveBlocks, moveForEachInto, removedBlockFor, setArgument } from "../../../lang/hcl/edit/resources";
import { asText, asTruth, unlessInvalid } from "../../../lang/hcl/evaluate/values";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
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
  type Reference,
} from "../../../lang/hcl/syntax/walk";
import type { KnownEntries, ManagedNode, NodeWriter, TaintWriter } from "../../../model/facts/drift";
import type { Entry } from "../../../model/lists/entry";
import { trailStep } from "../../../model/trail";
import { givenArgument, isLive, nestedIn, type LiveBlock, type LiveInstance } from "../arguments";
import type { Plan, PlannedInstance, PlannedObject } from "../plan";
import { configurationOf, isSameCluster, type ProviderConfiguration } from "../provider-configuration";
import { entryBlocksOf } from "./block-lists";
import { isEntryBlock } from "./resource-body";

/** An instance of a resource, with the node that it writes to. */
interface NodeWrite {
  readonly planned: LiveInstance;
  readonly configuration: ProviderConfiguration | undefined;
  /** Absent if the node is unknown, or the resource may not exist. */
  readonly node?: { readonly shown: string; readonly isReference: boolean };
}

/** A node is a fact about the whole plan, since several resources may write to it. */
export function readManagedNodes(plan: Plan): PlannedObject[] {
  return [{ sites: () => managedNodes(plan) }];
}

function* managedNodes(plan: Plan): Iterable<ManagedNode> {
  const writes = (types: readonly string[]): NodeWrite[] =>
    plan.resources(types, NODE_TAINT.provider).filter(isLive).map(nodeWriteOf);
  const tainting = writes(Object.keys(NODE_TAINT.types));
  const provider = tainting[0] && plan.versions.inForce(NODE_TAINT, labelOf(tainting[0].planned.block));
  if (!provider) return;
  const others = writes(METADATA_WRITERS).filter(({ planned }) => textIn(planned, "kind") === "Node");

  const isTainting = ({ planned }: NodeWrite): boolean => labelOf(planned.block) in NODE_TAINT.types;
  for (const group of byNode([...tainting, ...others])) {
    yield {
      kind: "node",
      name: group[0]?.node?.shown ?? "",
      provider,
      taintWriters: taintWritersOf(group.filter(isTainting)),
      others: group.filter((each) => !isTainting(each)).map(({ planned }) => writerOf(planned)),
    };
  }
}

function nodeWriteOf(planned: LiveInstance): NodeWrite {
  const [metadata] = nestedIn(planned, "metadata");
  const node = planned.isCertain && metadata ? nodeNamedIn(metadata) : undefined;
  return { planned, configuration: configurationOf(planned), node };
}

function nodeNamedIn(metadata: LiveBlock): NodeWrite["node"] {
  const name = textIn(metadata, "name");
  if (name !== undefined) return { shown: quote(name), isReference: false };
  const written = attributeOf(metadata.block, "name")?.value;
  const [root] = (written && stepsOf(written)) ?? [];
  if (!written || root === undefined || metadata.scope.bindings.has(root)) return undefined;
  return { shown: textOf(written), isReference: true };
}

function byNode(writes: readonly NodeWrite[]): NodeWrite[][] {
  return [...groupBy(writes, (each) => each.node?.shown ?? each).values()].flatMap((namesakes) => {
    const groups: NodeWrite[][] = [];
    for (const each of namesakes) {
      // A reference means one node only within one instance of its module.
      const isSame = ({ configuration, planned }: NodeWrite): boolean =>
        isSameCluster(configuration, each.configuration) &&
        (!each.node?.isReference || planned.module === each.planned.module);
      if (!groups.find(([first]) => first && isSame(first))?.push(each)) groups.push([each]);
    }
    return groups;
  });
}

function writerOf(planned: LiveInstance): NodeWriter {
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

function taintWritersOf(writes: readonly NodeWrite[]): TaintWriter[] {
  const resources = new Map<TaintWriter, TaintResource>();
  for (const { planned } of writes) {
    const { block, module } = planned;
    // A finding depends on it, so it has to be read while the plan's reads are noted.
    if (writes.length > 1) referencesOf(module);
    const resource = { ...planned, ...entryBlocksOf(planned) };
    const writer: TaintWriter = {
      ...writerOf(planned),
      entries: resource.entries,
      isComplete: resource.isComplete,
      forces: read(givenArgument(planned, "force"), asTruth, false),
      ignoresChanges: ignoredPartOf(block, ["taint"]) === "all",
      races(other) {
        const theirs = resources.get(other);
        return theirs?.module === module && (theirs.block === block || ![theirs, resource].some(mayBeReferredTo));
      },
      setManager: (name) => (isOverridden(block) ? undefined : setArgument(block, "field_manager", name)),
      mergeInto(other, hasOtherManager) {
        const kept = resources.get(other);
        if (!kept || other.ignoresChanges) return undefined;
        return mergeTaintResources(resource, kept, [...resources.values()], hasOtherManager);
      },
    };
    // With no block the plan fails, and nothing is written.
    if (resource.entries.length > 0) resources.set(writer, resource);
  }
  return [...resources.keys()];
}

function textIn(block: LiveBlock, name: string): string | undefined {
  return read(givenArgument(block, name), asText, undefined);
}

function read<T>(value: Value | undefined, convert: (value: Value) => T, fallback: T): T | undefined {
  return value ? unlessInvalid(() => convert(value)) : fallback;
}

type TaintResource = PlannedInstance & KnownEntries;

/** The parts of a resource that a merge may drop, since the one that stays has them too or needs none. */
const DISPENSABLE = new Set(["metadata", "taint", "field_manager", "force", "provider"]);

function mayBeReferredTo({ block, module }: PlannedInstance): boolean {
  return !module.module.isWhole || referencesOf(module).some(({ steps }) => isAddressOf(block, steps));
}

const referencesOf = memoizeByIdentity(({ module }: ModuleInstance): Reference[] => {
  const readers = ["resource", "data", "module", "output", "provider", "check", "moved", "import"];
  return referencesIn([...readers.flatMap((type) => module.blocks(type)), ...module.allLocals()]);
});

/** Moves the taints of one resource into the other. Undefined if anything else would change. */
function mergeTaintResources(
  gone: TaintResource,
  kept: TaintResource,
  all: readonly TaintResource[],
  hasOtherManager: boolean,
): Patch | undefined {
  if (gone.module !== kept.module || [gone, kept].some(({ block }) => isOverridden(block))) return undefined;
  if (mayBeReferredTo(gone)) return undefined;
  if (gone.block === kept.block) return joinInstances(gone, all);

  const [from, into] = [gone.block, kept.block];
  if ([from, into].some((block) => attributeOf(block, "count") ?? attributeOf(block, "for_each"))) return undefined;
  // Another caller may give the two different nodes.
  if (gone.module.scope.called && nodeTextOf(from) !== nodeTextOf(into)) return undefined;
  if (!from.items.every((item) => isDispensable(item, into))) return undefined;

  const namesakeOf = ({ key }: Entry): Entry | undefined =>
    kept.entries.find((own) => key.text && own.key.text === key.text);
  const repeats = gone.entries.filter(namesakeOf);
  const isCopy = (entry: Entry): boolean =>
    (["value", "effect"] as const).every(
      (role) => entry[role].text !== undefined && entry[role].text === namesakeOf(entry)?.[role].text,
    );
  const dropped = repeats.map(({ written }) =>
    isEntryBlock(written) && !written.instance.dynamic ? written.instance.body : undefined,
  );
  if (!repeats.every(isCopy) || dropped.includes(undefined)) return undefined;

  const moved = taintsOf(from).filter((block) => !dropped.includes(block));
  if (referencesIn(moved).some(({ steps }) => isAddressOf(into, steps))) return undefined;
  if (!hasOtherManager) return moveBlocks(moved, from, into);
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
