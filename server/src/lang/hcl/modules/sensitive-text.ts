// Finds the sensitive values in a module's text. Evaluation is lazy and meets few, but a diff may show any line.
import { memoizeByIdentity } from "../../../base/memoize";
import type { Span } from "../../../base/span";
import type { Block, HclFile, HclNode } from "../syntax/ast";
import { attributeOf, childrenOf, labelOf, nameOf, spanOf, textOf } from "../syntax/walk";
import type { Module } from "./module";

/** The arguments and blocks of a Helm release whose values the provider hides. */
export const SENSITIVE_SETS = ["set_sensitive", "set_wo"];

const MENTION = /sensitive|ephemeral|set_wo/;

/** For a `variable` or an `output`. */
export function isSensitive(declaration: Block): boolean {
  return ["sensitive", "ephemeral"].some((name) => {
    const flag = attributeOf(declaration, name);
    return flag !== undefined && !/^"?false"?$/.test(textOf(flag.value));
  });
}

export function sensitiveVariables(module: Module): string[] {
  return module.blocks("variable").flatMap((declaration) => (isSensitive(declaration) ? labelOf(declaration) : []));
}

/** The literals in its sensitive defaults, outputs, `sensitive()` calls and `set_sensitive` values. */
export const sensitiveTextIn = memoizeByIdentity((module: Module): Span[] =>
  module.allFiles.flatMap((file) =>
    file.items.flatMap((item) => {
      if (item.kind !== "block") return [];
      // An override file may hold the flag, or the value.
      const declared = ["variable", "output"].includes(item.type) ? module.block(item.type, labelOf(item)) : undefined;
      if (!declared || !isSensitive(declared)) return mentionsSensitive(file) ? markedIn(item) : [];
      return ["default", "value"].flatMap((name) => literalsIn(attributeOf(item, name)));
    }),
  ),
);

/** The strings and numbers that are written out in a node. Names are not among them. */
export function literalsIn(node: HclNode | undefined): Span[] {
  if (!node) return [];
  if (node.kind === "literal")
    return node.type === "null" || node.type === "boolean" || node.text.trim() === "" ? [] : [spanOf(node)];
  return node.kind === "access" ? literalsIn(node.of) : childrenOf(node).flatMap(literalsIn);
}

const mentionsSensitive = memoizeByIdentity((file: HclFile): boolean => MENTION.test(file.source.text));

function markedIn(node: HclNode, isInSet = false): Span[] {
  if (node.kind === "call" && /^(core::)?sensitive$/.test(node.name)) return literalsIn(node);
  const name = node.kind === "attribute" || node.kind === "block" ? nameOf(node) : undefined;
  const key = node.kind === "property" && node.key.kind === "literal" ? node.key.text : name;
  if (isInSet && (key === "value" || key === "for_each"))
    return literalsIn(node.kind === "property" ? node.value : node);
  return childrenOf(node).flatMap((child) => markedIn(child, isInSet || SENSITIVE_SETS.includes(name ?? "")));
}
