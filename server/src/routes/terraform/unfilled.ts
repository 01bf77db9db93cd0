import { evaluate } from "../../terraform/evaluate/evaluate";
import { isBlank } from "../../terraform/evaluate/placeholders";
import { attributeOf, labelOf, spanOf } from "../../terraform/syntax/walk";
import { contains } from "../../values/span";
import type { Value } from "../../values/value";
import type { Plan } from "./plan";
import { writtenText } from "./written-text";

/**
 * Whether a blank may stand for a value yet to be supplied. Only scalars are marked as placeholders, so a list is told
 * by its place: in an empty default of the root, or computed while such a default of a collection is in force.
 */
export function isUnfilled(blank: Value, { rootModule: root, project }: Plan): boolean {
  if (!root) return false;
  const isComputed = blank.kind === "list" && !/^\[\s*\]$/.test(writtenText(blank.origin.span, project));
  return root.module.blocks("variable").some((variable) => {
    const fallback = attributeOf(variable, "default")?.value;
    if (fallback?.kind !== "tuple" && fallback?.kind !== "object") return false;
    const place = spanOf(fallback);
    if (!isComputed && !contains(place, blank.origin.span)) return false;
    const value = root.resolve("var", labelOf(variable), undefined);
    return value !== undefined && contains(place, value.origin.span) && isBlank(evaluate(fallback, root.scope));
  });
}
