// Clouds spell effects in their own way. Where one reads the same value, no edit of it can suit both.
import { isReceiverOfKubernetes } from "../../catalog/terraform";
import { otherUsersOf } from "../../terraform/evaluate/values";
import { localSourceOf } from "../../terraform/modules/module";
import type { Node } from "../../terraform/syntax/ast";
import { ancestorsOf, labelOf } from "../../terraform/syntax/walk";
import type { Span } from "../../values/span";
import { isString, type Value } from "../../values/value";

/** The effect as it is, or moved to `use` and with no text to edit. */
export function atUseIfContested(effect: Value, use: Span): Value {
  const isCloudSpelling = isString(effect) && /^[A-Z_]+$/.test(effect.text);
  if (!isCloudSpelling || !otherUsersOf(effect.origin).some(isForeign)) return effect;
  const trail = [{ at: effect.origin.span, message: "Written here, and also read by another kind of resource." }];
  return { ...effect, origin: { span: use, trail } };
}

function isForeign(user: Node): boolean {
  const [block] = ancestorsOf(user);
  if (block?.kind !== "block") return false;
  if (block.type === "module") return localSourceOf(block) === undefined;
  return block.type === "resource" && !isReceiverOfKubernetes(labelOf(block));
}
