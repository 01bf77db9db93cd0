// What the content of a dynamic block takes from each element.
import { isIdentifier } from "../../../lang/hcl/edit/print";
import { iteratorOf } from "../../../lang/hcl/modules/expansion";
import type { Block, Expression, HclNode } from "../../../lang/hcl/syntax/ast";
import { blocksOf, childrenOf, stepsOf, stringLiteralOf, textOf } from "../../../lang/hcl/syntax/walk";

/** An argument that is one field of the element, and nothing more. */
export interface CopiedField {
  readonly name: string;
  /** The literal that `try` or `lookup` gives for an element without the field, unless that is null. */
  readonly fallback?: string;
}

/** The fields that are read with no way round, so that an element which is no object fails the plan. */
export function certainFields(dynamic: Block): string[] {
  return [...new Set(certainReads(dynamic).flatMap((read) => fieldRead(read, dynamic) ?? []))];
}

/** Those of them that each object must have, as it need not for a `lookup` with a fallback. */
export function requiredFields(dynamic: Block): string[] {
  const strict = certainReads(dynamic).filter((read) => read.kind !== "call" || read.args.length < 3);
  return [...new Set(strict.flatMap((read) => fieldRead(read, dynamic) ?? []))];
}

/** Every field that is read. Undefined if the element is put to any other use, whose needs cannot be told. */
export function copiedFields(dynamic: Block): CopiedField[] | undefined {
  const users = argumentsOf(dynamic).filter((argument) => reads(argument, dynamic, "value"));
  const fields = users.map((argument) => copiedField(argument, dynamic));
  return fields.every((field) => field !== undefined) ? fields : undefined;
}

/** Whether the element's key is read, which in a list is only its index. */
export function readsKey(dynamic: Block): boolean {
  return argumentsOf(dynamic).some((argument) => reads(argument, dynamic, "key"));
}

function argumentsOf(dynamic: Block): Expression[] {
  const [content] = blocksOf(dynamic, "content");
  return (content?.items ?? []).flatMap((item) => (item.kind === "attribute" ? item.value : []));
}

function certainReads(dynamic: Block): HclNode[] {
  const within = (node: HclNode): HclNode[] =>
    fieldRead(node, dynamic) ? [node] : alwaysEvaluated(node).flatMap(within);
  return argumentsOf(dynamic).flatMap(within);
}

function reads(node: HclNode, dynamic: Block, member: "key" | "value"): boolean {
  const steps = node.kind === "access" || node.kind === "name" ? stepsOf(node) : undefined;
  if (steps) return steps[0] === iteratorOf(dynamic) && (steps[1] ?? member) === member;
  return childrenOf(node).some((child) => reads(child, dynamic, member));
}

/** The name in `ITERATOR.value.NAME` or `lookup(ITERATOR.value, "NAME")`. */
function fieldRead(node: HclNode, dynamic: Block): string | undefined {
  const [of, key] =
    node.kind === "access" ? [node.of, node.key] : node.kind === "call" && node.name === "lookup" ? node.args : [];
  const name = of && stepsOf(of)?.join(".") === `${iteratorOf(dynamic)}.value` ? stringLiteralOf(key) : undefined;
  return name !== undefined && isIdentifier(name) ? name : undefined;
}

function alwaysEvaluated(node: HclNode): readonly HclNode[] {
  if (node.kind === "conditional") return [node.condition];
  if (node.kind === "for") return [node.collection];
  if (node.kind === "splat") return [node.of];
  if (node.kind === "call" && /(^|::)(try|can)$/.test(node.name)) return [];
  return node.kind === "operation" && ["&&", "||"].includes(node.operator) ? [] : childrenOf(node);
}

function copiedField(argument: Expression, dynamic: Block): CopiedField | undefined {
  const [read, ...rest] = argument.kind === "call" && argument.name === "try" ? argument.args : [argument];
  const name = read && fieldRead(read, dynamic);
  const fallbacks = [...(read?.kind === "call" ? read.args.slice(2) : []), ...rest];
  if (name === undefined || !fallbacks.every((fallback) => fallback.kind === "literal")) return undefined;
  const [fallback] = fallbacks;
  if (!fallback || fallback.type === "null") return { name };
  return textOf(fallback).includes("\n") ? undefined : { name, fallback: textOf(fallback) };
}
