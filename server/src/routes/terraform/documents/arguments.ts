import { evaluate } from "../../../terraform/evaluate/evaluate";
import { isPlaceholder } from "../../../terraform/evaluate/placeholders";
import type { Scope } from "../../../terraform/evaluate/scope";
import { hasPieces } from "../../../terraform/text/pieces";
import type { Block } from "../../../terraform/syntax/ast";
import { attributeOf, labelOf } from "../../../terraform/syntax/walk";
import { isNull, isString, type Value } from "../../../values/value";
import type { Plan, Planned } from "../plan";

/** An instance that `count` or `for_each` has not switched off. */
export interface Live extends Planned {
  readonly scope: Scope;
}

export function liveResources(plan: Plan, types: readonly string[]): Live[] {
  return [...plan.instances("resource", (block) => types.includes(labelOf(block)))].filter(isLive);
}

export function isLive(planned: Planned): planned is Live {
  return planned.scope !== undefined;
}

/** Undefined if it is left out or null. */
export function argumentOf({ block, scope }: { block: Block; scope: Scope }, name: string): Value | undefined {
  const attribute = attributeOf(block, name);
  const value = attribute && evaluate(attribute.value, scope);
  return isNull(value) ? undefined : value;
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
