// The arguments and nested blocks of one instance of a resource or module call.
import { evaluate } from "../../terraform/evaluate/evaluate";
import { isPlaceholder, withoutBlanks } from "../../terraform/evaluate/placeholders";
import type { Scope } from "../../terraform/evaluate/scope";
import { expandDynamic } from "../../terraform/modules/expansion";
import { attributeOf, blocksOf, isDynamic, labelOf, nameOf } from "../../terraform/syntax/walk";
import { hasPieces } from "../../terraform/text/pieces";
import { isNull, isString, type Value } from "../../values/value";
import type { Plan, Planned } from "./plan";

/** An instance that `count` or `for_each` has not switched off. */
export interface Live extends Planned {
  readonly scope: Scope;
}

/** A resource or a nested block, with the scope of one instance. */
export type LiveBlock = Pick<Live, "block" | "scope">;

export function liveResources(plan: Plan, types: readonly string[]): Live[] {
  return [...plan.instances("resource", (block) => types.includes(labelOf(block)))].filter(isLive);
}

export function isLive(planned: Planned): planned is Live {
  return planned.scope !== undefined;
}

/** Those that are known to exist. */
export function nestedIn({ block, scope }: LiveBlock, type: string): LiveBlock[] {
  return block.items.flatMap((item): LiveBlock[] => {
    if (item.kind !== "block" || nameOf(item) !== type) return [];
    if (!isDynamic(item)) return [{ block: item, scope }];
    const turns = expandDynamic(item, scope).instances.filter(({ standsIn }) => !standsIn);
    return blocksOf(item, "content").flatMap((content) => turns.map((turn) => ({ block: content, scope: turn.scope })));
  });
}

/** Undefined if it is left out or null. */
export function argumentOf({ block, scope }: LiveBlock, name: string): Value | undefined {
  const attribute = attributeOf(block, name);
  const value = attribute && evaluate(attribute.value, scope);
  return isNull(value) ? undefined : value;
}

/** An argument, with each placeholder in it unknown. */
export function settingOf(block: LiveBlock, name: string): Value | undefined {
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
