// Reads a resource's blocks into the value tree. Only what lies on the way to a list is evaluated.
import { nearest } from "../../../base/spelling";
import type { Field, MapValue, Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import type { Resource } from "../../../catalog/resource";
import { ItemsSyntax, NodeSyntax } from "../../../lang/hcl/edit/syntax";
import { evaluate } from "../../../lang/hcl/evaluate/evaluate";
import type { HclScope } from "../../../lang/hcl/evaluate/scope";
import { list, map, unknown } from "../../../lang/hcl/evaluate/values";
import { expandDynamic } from "../../../lang/hcl/modules/expansion";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
import { isOverridden } from "../../../lang/hcl/modules/module";
import type { Block, Item } from "../../../lang/hcl/syntax/ast";
import { blocksOf, isConstant, isDynamic, nameOf, nameRangeOf, spanOf } from "../../../lang/hcl/syntax/walk";
import { readEntryBlock, type BlockInstance } from "./entry-block";

/** Terraform's own blocks, which the provider never sees. */
const META_BLOCKS = new Set(["lifecycle", "provisioner", "connection", "timeouts"]);

const LIST_NAME = /^(toleration|(node_)?taint)s?$/i;

/**
 * Each type of nested block becomes a field that holds a list of maps. With no scope the resource is switched off:
 * `terraform validate` still checks its names, effects and operators. Its other values reach nothing, and are unknown.
 *
 * A reader that names other `settings` wants what exists, so it is not shown the blocks that are switched off.
 */
export function readResource(
  block: Block,
  row: Pick<Resource, "lists">,
  module: ModuleInstance,
  scope: HclScope | undefined,
  settings?: ReadonlySet<string>,
): MapValue {
  const dialects = new Map(row.lists.map(({ path, dialect }) => [path.at(-1) ?? "", dialect]));
  const onPath = new Set(row.lists.flatMap(({ path }) => path));
  const dialectOf = (name: string): Dialect | undefined => dialects.get(nearest(name, [...dialects.keys()]) ?? "");
  const isList = (name: string): boolean => LIST_NAME.test(name) || dialectOf(name) !== undefined;
  const matters = (item: Item): boolean =>
    isList(nameOf(item)) ||
    settings?.has(nameOf(item)) ||
    (item.kind === "block" && (onPath.has(nameOf(item)) || item.items.some(matters)));

  const readBody = (body: Block, within: HclScope | undefined): MapValue => {
    const groups = new Map<string, [Item, ...Item[]]>();
    for (const item of body.items.filter((item) => !META_BLOCKS.has(nameOf(item)) && matters(item))) {
      const key = `${item.kind} ${nameOf(item)}`;
      if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    const syntax = body === block && isOverridden(block) ? undefined : new NodeSyntax(body);
    const fields = [...groups.values()].map((items) => readField(items, within));
    // An attribute and blocks of one name are both kept, since each has its own fault.
    return { ...map([], { span: spanOf(body), syntax }), fields };
  };

  const readField = (items: readonly [Item, ...Item[]], within: HclScope | undefined): Field => {
    const [first] = items;
    const name = nameOf(first);
    const origin = { span: spanOf(first, nameRangeOf(first)), syntax: new ItemsSyntax(items) };
    if (first.kind === "attribute")
      return { name, origin, value: within ? evaluate(first.value, within) : unknown(origin) };

    // Blocks that read no input are the same for every instance and caller, so an edit suits them all.
    const inner = within && items.every(isConstant) ? { ...within, repeated: false, called: false } : within;
    const expansions = items.filter((item) => item.kind === "block").map((item) => instancesOf(item, module, inner));
    const read = (instance: BlockInstance): Value =>
      isList(name) ? readEntryBlock(instance, dialectOf(name), module.scope) : readBody(instance.body, instance.scope);
    const isShown = (instance: BlockInstance): boolean => !settings || !within || !!instance.scope || isList(name);
    const values = expansions.flatMap(({ instances }) => instances.filter(isShown).map(read));
    return {
      name,
      origin,
      value: list(
        values,
        origin,
        expansions.some(({ partial }) => partial),
      ),
    };
  };
  return readBody(block, scope);
}

interface Instances {
  readonly instances: readonly BlockInstance[];
  readonly partial: boolean;
}

function instancesOf(block: Block, module: ModuleInstance, scope: HclScope | undefined): Instances {
  if (!isDynamic(block)) return { instances: [{ body: block, scope }], partial: !scope };
  const [body] = blocksOf(block, "content");
  if (!body) return { instances: [], partial: true };
  const expansion = scope && expandDynamic(block, scope);
  if (expansion && expansion.instances.length > 0) {
    const { instances, partial, collection } = expansion;
    return { partial, instances: instances.map((instance) => ({ ...instance, body, collection, dynamic: block })) };
  }
  const isValidated = expandDynamic(block, module.unconfigured.scope).instances.length > 0;
  return { instances: isValidated ? [{ body, dynamic: block, scope: undefined }] : [], partial: !scope };
}
