// A removal is decided on the values in force, but has to suit every other set of inputs too.
import { contains, type Span } from "../../../base/span";
import type { HclNode } from "../syntax/ast";
import { ancestorsOf, childrenOf, isConstant, spanOf, textOf } from "../syntax/walk";

/** Whether it is the same under any inputs, and so is the twin that takes its place. */
export function isSureToRemove(node: HclNode, twin: Span | undefined): boolean {
  if (!twin) return isConstant(node);
  const holder = ancestorsOf(node).at(-1);
  // The value of a property stands for the property.
  const parent = holder?.kind === "property" ? ancestorsOf(holder).at(-1) : holder;
  const sibling = parent && childrenOf(parent).find((each) => contains(spanOf(each), twin));
  return sibling !== undefined && ((isConstant(node) && isConstant(sibling)) || textOf(node) === textOf(sibling));
}
