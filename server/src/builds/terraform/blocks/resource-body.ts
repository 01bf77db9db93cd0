// Reads a resource's blocks into the value tree. Only what lies on the way to a list is evaluated.
import { restricted, type Syntax } from "../../../base/edit";
import { contains } from "../../../base/span";
import { nearest } from "../../../base/spelling";
import { isNull, withCauseOf, write, type Field, type MapValue, type Origin, type Value } from "../../../base/value";
import type { Dialect } from "../../../catalog/dialects";
import type { Resource } from "../../../catalog/row";
import { ItemsSyntax, NodeSyntax } from "../../../lang/hcl/edit/syntax";
import { madeFrom, type Element } from "../../../lang/hcl/evaluate/collections";
import { evaluate } from "../../../lang/hcl/evaluate/evaluate";
import { isPlaceholder, withoutBlanks } from "../../../lang/hcl/evaluate/placeholders";
import { editableIn, writtenAt, type HclScope } from "../../../lang/hcl/evaluate/scope";
import { list, map, otherUsersOf, unknown } from "../../../lang/hcl/evaluate/values";
import { expandDynamic } from "../../../lang/hcl/modules/expansion";
import type { ModuleInstance } from "../../../lang/hcl/modules/instance";
import { isOverridden } from "../../../lang/hcl/modules/module";
import type { Block, Item } from "../../../lang/hcl/syntax/ast";
import { attributeOf, blocksOf, isConstant, isDynamic, nameOf, spanOf } from "../../../lang/hcl/syntax/walk";
import { nameSpanOf } from "../arguments";
import { atUseIfShared } from "../entries";

/** Terraform's own blocks, which the provider never sees. */
const META_BLOCKS = new Set(["lifecycle", "provisioner", "connection", "timeouts"]);

const LIST_NAME = /^(toleration|(node_)?taint)s?$/i;

/**
 * Each type of nested block becomes a field that holds a list of maps. With no scope the resource is switched off:
 * `terraform validate` still checks its names, effects and operators. Its other values reach nothing, and are unknown.
 *
 * The other `settings` that are named are read too. Of those, only the blocks that exist are included.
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
    const origin = { span: nameSpanOf(first), syntax: new ItemsSyntax(items) };
    if (first.kind === "attribute")
      return { name, origin, value: within ? evaluate(first.value, within) : unknown(origin) };

    // Blocks that read no input are the same for every instance and caller, so an edit suits them all.
    const inner = within && items.every(isConstant) ? { ...within, repeated: false, called: false } : within;
    const expansions = items.filter((item) => item.kind === "block").map((item) => instancesOf(item, module, inner));
    const read = (instance: BlockInstance): Value =>
      isList(name) ? readEntryBlock(instance, dialectOf(name), module.scope) : readBody(instance.body, instance.scope);
    const isShown = (instance: BlockInstance): boolean => !settings || !within || !!instance.scope || isList(name);
    const values = expansions.flatMap(({ instances }) => instances.filter(isShown).map(read));
    const isOpen = expansions.some(({ partial }) => partial);
    const collections = expansions.map(({ instances }) => instances[0]?.collection);
    return { name, origin, value: withCauseOf(list(values, origin, isOpen), collections) };
  };
  return readBody(block, scope);
}

function instancesOf(
  block: Block,
  module: ModuleInstance,
  scope?: HclScope,
): { instances: BlockInstance[]; partial: boolean } {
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

/** A nested block, or what a dynamic one makes of one element. */
interface BlockInstance {
  /** The block itself, or a dynamic block's `content`. */
  readonly body: Block;
  readonly dynamic?: Block;
  /** What a dynamic block loops over. */
  readonly collection?: Value;
  /** Absent if the collection is unknown, so that the block may not exist. */
  readonly element?: Element;
  /** Undefined if the block is switched off. */
  readonly scope: HclScope | undefined;
}

interface EntryBlock extends MapValue {
  readonly instance: BlockInstance;
}

export function isEntryBlock(value: Value): value is EntryBlock {
  return "instance" in value;
}

/** Whether the block is known to reach the provider. */
export function isCertain({ instance: { scope, dynamic, element } }: EntryBlock): boolean {
  return scope !== undefined && (!dynamic || element !== undefined);
}

/** One `toleration` or `taint` block as a map. In a dynamic block this decides which text a fault is blamed on. */
function readEntryBlock(instance: BlockInstance, dialect: Dialect | undefined, outer: HclScope): EntryBlock {
  const fields = instance.body.items.map((item) => readEntryField(item, instance, dialect, outer));
  // In a block that is switched off, a field counts as missing only if the schema requires it.
  const partial = !instance.scope && !dialect?.required.length;
  return { ...map(fields, originOf(instance, dialect), partial), instance };
}

function originOf({ body, dynamic, element, scope }: BlockInstance, dialect: Dialect | undefined): Origin {
  const written = scope ? writtenAt(body, scope) : { span: spanOf(body) };
  if (!dynamic) return written;
  // The content serves every element. A field can be added to it, but an entry can be removed only with its element.
  const syntax = restricted(written.syntax, ({ op }) => op === "add-field");
  const content = { span: written.span, syntax };
  if (!element) return content;
  const needed = ["key" as const, ...(dialect?.required ?? [])].map((role) => dialect?.fields[role] ?? role);
  const key = attributeOf(body, dialect?.fields.key ?? "key");
  const isSaidHere = key?.value.kind === "literal" || needed.some((name) => !attributeOf(body, name));
  const origin = isSaidHere ? content : { ...element.origin, syntax };
  // A plain value that others read is more than this entry: a node selector, say, from which tolerations are made.
  const isBorrowed = element.value.kind === "scalar" && otherUsersOf(element.origin).length > 0;
  return isBorrowed ? origin : madeFrom(origin, element.origin);
}

/** `outer` is the scope of the module. */
function readEntryField(item: Item, instance: BlockInstance, dialect: Dialect | undefined, outer: HclScope): Field {
  const { scope, element } = instance;
  const name = nameOf(item);
  const own = new ItemsSyntax([item]);
  const origin = { span: nameSpanOf(item), syntax: scope ? editableIn(scope, own) : own };
  if (item.kind === "block") return { name, origin, value: map([], { span: spanOf(item) }) };
  if (!scope) {
    // One that is written out is wrong as soon as the block is switched on, whatever the inputs are.
    const isChoice = [dialect?.fields.effect, dialect?.fields.operator].includes(name) && item.value.kind === "literal";
    return { name, origin, value: isChoice ? evaluate(item.value, outer) : unknown({ span: spanOf(item.value) }) };
  }

  const computed = evaluate(item.value, scope);
  if (isPlaceholder(computed)) return { name, origin, value: withoutBlanks(computed) };
  const value =
    dialect && name === dialect.fields.effect ? atUseIfShared(computed, spanOf(item.value), dialect) : computed;
  const isWrittenOut = ["literal", "tuple", "object"].includes(item.value.kind);
  if (isWrittenOut || !Object.values(dialect?.fields ?? {}).includes(name)) return { name, origin, value };

  // The attribute serves other inputs too, so the field is taken out by making this one input null.
  const syntax: Syntax = { write: ({ op }) => (op === "remove" ? write(value, { op: "set", to: null }) : undefined) };
  const isHere = contains(spanOf(item), value.origin.span);
  const blamed = isHere && isNull(value) && element ? element.origin : value.origin;
  return { name, value, origin: { span: blamed.span, trail: blamed.trail, syntax } };
}
