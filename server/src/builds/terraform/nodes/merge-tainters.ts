// Whether the `kubernetes_node_taint` resources of one node can become one, and how.
import { combine, type Patch } from "../../../base/edit";
import { removedBlockFor, moveForEachInto, moveBlocks, setArgument } from "../../../lang/hcl/edit/resources";
import { isOverridden } from "../../../lang/hcl/modules/module";
import type { Block, Item } from "../../../lang/hcl/syntax/ast";
import { attributeOf, blocksOf, isDynamic, labelOf, nameOf, referencesIn, textOf } from "../../../lang/hcl/syntax/walk";
import type { KnownEntries } from "../../../model/facts/managed-list";
import type { Entry } from "../../../model/lists/entry";
import { isEntryBlock } from "../blocks/entry-block";
import type { Planned } from "../plan";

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
