import { stringOf } from "../../../server/src/base/pieces";
import { fileSource } from "../../../server/src/base/source";
import type { Range } from "../../../server/src/base/span";
import { isControl, type Operand, type TemplateNode } from "../../../server/src/lang/helm/syntax/ast";
import { parseTemplate } from "../../../server/src/lang/helm/syntax/parser";
import { CASES } from "../../support/cases";
import { assertNested, tree, type Language } from "./sample";
import { generateTemplate } from "./template-generator";

export const GO_TEMPLATE: Language = {
  name: "template.yaml",
  generate: generateTemplate,
  written: CASES.flatMap(({ files }) =>
    Object.entries(files).flatMap(([name, text]) => (name.includes("templates/") && text.includes("{{") ? text : [])),
  ),
  read(text) {
    const { body, defines } = parseTemplate(fileSource("template.yaml", text));
    const shapesIn = (nodes: readonly TemplateNode[]): string[] => {
      const spans: Range[] = [];
      const shapes = nodes.flatMap((node) => shapesOf(node, spans));
      assertNested("template", { start: 0, end: text.length }, spans);
      return shapes;
    };
    const defined = [...defines].flatMap(([name, nodes]) => [
      tree("define", JSON.stringify(name)),
      ...shapesIn(nodes),
      tree("end"),
    ]);
    return [...defined, ...shapesIn(body)].join(" ");
  },
};

/** Adds the span of each text and action to `spans`, in the order of the tree. */
function shapesOf(node: TemplateNode, spans: Range[]): string[] {
  if (node.kind === "text") {
    for (const { text, written } of node.text) {
      if (!written?.source.text.startsWith(text, written.offset)) throw new Error("a text is not where it says");
      spans.push({ start: written.offset, end: written.offset + text.length });
    }
    return [JSON.stringify(stringOf(node.text))];
  }
  if (!("pipeline" in node)) return [tree(node.kind)];
  spans.push(node);
  assertNested("action", node, [node.pipeline]);
  // The `include` and brackets that stand for a `template` or `block` are written nowhere, and have no order.
  const isCall = /^\{\{-?\s*(template|block)\b/.test(node.source.text.slice(node.start, node.end));
  const pipeline = shapeOf(node.pipeline, (kind, parent, children) => {
    if (!isCall) assertNested(kind, parent, children);
    else for (const child of children) assertNested(kind, node, [child]);
  });
  if (!isControl(node)) return [pipeline];
  const [body, otherwise] = [node.body, node.otherwise].map((nodes) => nodes.flatMap((each) => shapesOf(each, spans)));
  return [
    tree(node.kind, pipeline),
    ...body,
    ...(otherwise.length > 0 ? [tree("else")] : []),
    ...otherwise,
    tree("end"),
  ];
}

function shapeOf(operand: Operand, assert: typeof assertNested): string {
  switch (operand.kind) {
    case "literal":
      return JSON.stringify(operand.value);
    case "function":
    case "variable":
      return operand.name;
    case "field":
      assert("field", operand, [operand.of]);
      return tree("field", shapeOf(operand.of, assert), operand.name);
    case "pipeline": {
      const { variables, declares, commands } = operand;
      assert("pipeline", operand, commands);
      const shapes = commands.map((command) => {
        assert("command", command, command.operands);
        return tree("command", command.operands.map((each) => shapeOf(each, assert)).join(" "));
      });
      return tree(
        "pipeline",
        ...variables,
        variables.length === 0 ? undefined : declares ? ":=" : "=",
        shapes.join(" "),
      );
    }
  }
}
