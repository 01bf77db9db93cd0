import type { Source } from "../../../base/source";
import type { Attribute, Block, HclFile, Item, Label } from "./ast";
import { hclSyntaxError } from "./errors";
import { buildExpression, childOf, requireLineBreak, requireOneLine, wordAt } from "./expressions";
import { parseRaw, type RawNode } from "./grammar";

/** Throws `NotChecked` for a syntax error, also one that the grammar lets through. `loadGrammar` comes first. */
export function parseHcl(source: Source): HclFile {
  const { root, comments } = parseRaw(source);
  const items: Item[] = [];
  const file: HclFile = { source, items, comments };
  const [body] = root.children;
  if (body && body.type !== "body") throw hclSyntaxError(source, body.start);
  for (const item of buildBody(file, body)) items.push(item);
  return file;
}

function buildBody(file: HclFile, body: RawNode | undefined): Item[] {
  const names = new Set<string>();
  return (body?.children ?? []).map((node, index, siblings) => {
    const previous = siblings[index - 1];
    if (previous) requireLineBreak(file, previous, node);
    if (node.type === "block") return buildBlock(file, node);
    const attribute = buildAttribute(file, node);
    if (names.has(attribute.name)) throw hclSyntaxError(file.source, node.start, "HCL takes each argument only once");
    names.add(attribute.name);
    return attribute;
  });
}

function buildAttribute(file: HclFile, node: RawNode): Attribute {
  const [name, value] = [childOf(node, 0), childOf(node, 2)];
  requireOneLine(file, name, value);
  const { start, end } = node;
  return { kind: "attribute", file, start, end, name: wordAt(file, name), value: buildExpression(file, value) };
}

function buildBlock(file: HclFile, node: RawNode): Block {
  const brace = node.children.findIndex(({ type }) => type === "block_start");
  const [type, open, body] = [childOf(node, 0), childOf(node, brace), childOf(node, brace + 1)];
  requireOneLine(file, type, open);
  return {
    kind: "block",
    file,
    start: node.start,
    end: node.end,
    type: wordAt(file, type),
    labels: node.children.slice(1, brace).map((label) => buildLabel(file, label)),
    open: open.start,
    items: buildBody(file, body.type === "body" ? body : undefined),
  };
}

function buildLabel(file: HclFile, node: RawNode): Label {
  const quote = Number(node.type === "string_lit");
  const range = { start: node.start + quote, end: node.end - quote };
  return { ...range, text: wordAt(file, range) };
}
