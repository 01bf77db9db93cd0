// The arguments and nested blocks of one instance of a resource or module call.
import { isNull, isString, type MapValue, type Value } from "../../base/value";
import { evaluate } from "../../lang/hcl/evaluate/evaluate";
import { isPlaceholder, withoutBlanks } from "../../lang/hcl/evaluate/placeholders";
import type { HclScope } from "../../lang/hcl/evaluate/scope";
import { map } from "../../lang/hcl/evaluate/values";
import { expandDynamic, expandResource, type ExpandedInstance } from "../../lang/hcl/modules/expansion";
import { localSourceOf } from "../../lang/hcl/modules/module";
import { attributeOf, blocksOf, isDynamic, labelOf, nameOf, nameRangeOf, spanOf } from "../../lang/hcl/syntax/walk";
import { hasPieces } from "../../lang/hcl/text/pieces";
import type { Plan, Planned } from "./plan";

/** An instance that `count` or `for_each` has not switched off. */
export interface Live extends Planned {
  readonly scope: HclScope;
  /** Set if it is switched off after all, and is read with every variable unknown. */
  readonly isDormant?: boolean;
}

/** A resource or a nested block, with the scope of one instance. */
export type LiveBlock = Pick<Live, "block" | "scope">;

export function liveResources(plan: Plan, types: readonly string[]): Live[] {
  return [...plan.instances("resource", (block) => types.includes(labelOf(block)))].filter(isLive);
}

/** Also those that a variable switches off. These get no values, so only what is wrong under any shows in them. */
export function possibleResources(plan: Plan, types: readonly string[]): Live[] {
  return [...plan.instances("resource", (block) => types.includes(labelOf(block)))].flatMap(switchedOn);
}

function switchedOn(planned: Planned): Live[] {
  if (isLive(planned)) return [planned];
  const { instances } = expandResource(planned.block, planned.module.unconfigured.scope);
  return instances.map(({ scope }) => ({ ...planned, scope, isDormant: true }));
}

export function isLive(planned: Planned): planned is Live {
  return planned.scope !== undefined;
}

export interface RemoteCall extends Live {
  readonly given: MapValue;
}

const META_ARGUMENTS = new Set(["source", "version", "providers", "depends_on", "count", "for_each"]);

export function remoteCalls(plan: Plan): RemoteCall[] {
  return plannedCalls(plan).filter(isLive).map(withArguments);
}

/** Those that a variable switches off. */
export function dormantCalls(plan: Plan): RemoteCall[] {
  return plannedCalls(plan)
    .filter((call) => !isLive(call))
    .flatMap(switchedOn)
    .map(withArguments);
}

function plannedCalls(plan: Plan): Planned[] {
  return [...plan.instances("module", (block) => localSourceOf(block) === undefined)];
}

function withArguments(call: Live): RemoteCall {
  return { ...call, given: argumentsOf(call) };
}

function argumentsOf({ block, scope }: Live): MapValue {
  const fields = block.items.flatMap((item) => {
    if (item.kind !== "attribute" || META_ARGUMENTS.has(item.name)) return [];
    return { name: item.name, value: evaluate(item.value, scope), origin: { span: spanOf(item, nameRangeOf(item)) } };
  });
  return map(fields, { span: spanOf(block) });
}

export interface Nested {
  readonly blocks: readonly (LiveBlock & ExpandedInstance)[];
  /** Whether there may be others, or one that stands in may not exist. */
  readonly partial: boolean;
}

/** The blocks of a type, with each turn of a dynamic one. */
export function expandNested({ block, scope }: LiveBlock, type: string): Nested {
  const parts = block.items.flatMap((item): Nested[] => {
    if (item.kind !== "block" || nameOf(item) !== type) return [];
    if (!isDynamic(item)) return [{ blocks: [{ block: item, scope }], partial: false }];
    const [[content], { instances, partial }] = [blocksOf(item, "content"), expandDynamic(item, scope)];
    return [{ blocks: content ? instances.map((turn) => ({ ...turn, block: content })) : [], partial }];
  });
  return { blocks: parts.flatMap(({ blocks }) => blocks), partial: parts.some(({ partial }) => partial) };
}

/** Those that are known to exist. */
export function nestedIn(parent: LiveBlock, type: string): LiveBlock[] {
  return expandNested(parent, type).blocks.filter(({ isStandIn: standsIn }) => !standsIn);
}

/** Undefined if it is left out or null. */
export function argumentOf({ block, scope }: LiveBlock, name: string): Value | undefined {
  const attribute = attributeOf(block, name);
  const value = attribute && evaluate(attribute.value, scope);
  return isNull(value) ? undefined : value;
}

/** An argument, with each placeholder in it unknown. */
export function givenArgument(block: LiveBlock, name: string): Value | undefined {
  const value = argumentOf(block, name);
  return value && withoutBlanks(value);
}

export function knownText(value: Value | undefined): string | undefined {
  return isString(value) && !isPlaceholder(value) ? value.text : undefined;
}

/** The strings at any depth, with those that are known in part. */
export function textsIn(value: Value): Value[] {
  if (value.kind === "list") return value.items.flatMap(textsIn);
  if (value.kind === "map") return value.fields.flatMap((field) => textsIn(field.value));
  return isString(value) || hasPieces(value) ? [value] : [];
}
