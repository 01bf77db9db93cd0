// Parses HCL files, template files and single expressions.
import type { Source } from "../../../base/source";
import type { Attribute, Block, Expression, HclFile, Item, Label } from "./ast";
import { buildExpression, childOf, requireLineBreak, requireOneLine, wordAt } from "./expressions";
import { parseRaw, type RawNode } from "./grammar";
import { hclSyntaxError } from "./masks";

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

/**
 * Text that is a template from its first character to its last, as a file is to `templatefile`. The grammar has no
 * such start, so it is read as a heredoc. Throws `NotChecked`.
 */
export function parseTemplateFile(source: Source): Expression {
  let marker = "END_OF_TEMPLATE";
  while (source.text.includes(marker)) marker += "_";
  const padding = source.text.endsWith("\n") ? "" : "\n";
  const template = parseBetween(`<<${marker}\n`, source, `${padding}${marker}\n`);
  if (template.kind !== "template" || padding === "") return template;
  const parts = template.parts.flatMap((part, index): Expression[] => {
    if (index < template.parts.length - 1 || part.kind !== "literal") return [part];
    return part.end - part.start === 1 ? [] : [{ ...part, end: part.end - 1, text: part.text.replace(/\n$/, "") }];
  });
  // One interpolation and nothing else has that value's own type.
  const [only, ...others] = parts;
  const isBare = only && others.length === 0 && source.text.startsWith("${");
  return isBare ? { ...template, kind: "parentheses", inner: only } : { ...template, parts };
}

/** Text that is one expression, which comes back in parentheses. Throws `NotChecked`. */
export function parseExpression(source: Source): Expression {
  return parseBetween("(", source, "\n)\n");
}

function parseBetween(before: string, source: Source, after: string): Expression {
  const opening = `x = ${before}`;
  const outward = (offset: number): number => Math.min(Math.max(0, offset - opening.length), source.text.length);
  const [attribute] = parseHcl({
    text: opening + source.text + after,
    locate: (start, end) => source.locate(outward(start), outward(end)),
    // A change of the text around the source would copy that text into it.
    change: (start, end, text) =>
      outward(end) - outward(start) === end - start ? source.change(outward(start), outward(end), text) : undefined,
  }).items;
  if (attribute?.kind !== "attribute") throw new Error("The HCL grammar lost an attribute.");
  return attribute.value;
}
