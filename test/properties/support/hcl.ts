import { fileSource } from "../../../server/src/base/source";
import type { HclNode } from "../../../server/src/lang/hcl/syntax/ast";
import { parseHcl } from "../../../server/src/lang/hcl/syntax/parse";
import { childrenOf } from "../../../server/src/lang/hcl/syntax/walk";
import { CASES } from "../../support/cases";
import { generateHcl } from "./hcl-generator";
import { assertNested, tree, type Language } from "./sample";

/** `loadGrammar` comes first. */
export const HCL: Language = {
  name: "main.tf",
  generate: generateHcl,
  written: CASES.flatMap(({ files }) =>
    Object.entries(files).flatMap(([name, text]) => (/\.(tf|tfvars|hcl)$/.test(name) ? text : [])),
  ),
  read(text) {
    const { items, comments } = parseHcl(fileSource("main.tf", text));
    assertNested("file", { start: 0, end: text.length }, items);
    assertNested("list of comments", { start: 0, end: text.length }, comments);
    return items.map(shapeOf).join(" ");
  },
};

function shapeOf(node: HclNode): string {
  assertNested(node.kind, node, [...(node.kind === "block" ? node.labels : []), ...childrenOf(node)]);
  const children = childrenOf(node).flatMap((child) =>
    child.kind === "literal" && child.isText ? [] : shapeOf(child),
  );
  switch (node.kind) {
    case "literal":
      return `${node.type}:${JSON.stringify(node.text)}`;
    case "name":
      return node.name;
    case "splat-item":
      return "item";
    case "parentheses":
      return node.file.source.text[node.start] === "(" ? children[0] : tree("template", children[0]);
    case "attribute":
      return tree("attribute", node.name, ...children);
    case "block":
      return tree("block", node.type, ...node.labels.map(({ text }) => text), children.join(" ") || undefined);
    case "call":
      return tree("call", node.name, children.join(" ") || undefined, node.spreads ? "..." : undefined);
    case "for":
      return tree("for", node.makes, node.keyName, node.valueName, ...children);
    case "operation":
      return tree(node.operator, ...children);
    default:
      return tree(node.kind, children.join(" ") || undefined);
  }
}
