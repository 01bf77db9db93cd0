// Parses HCL files, template files and single expressions.
import { LIMITS, pastLimit } from "../../../base/limits";
import type { Source } from "../../../base/source";
import type { Range } from "../../../base/span";
import type { Conditional, Expression, ForExpression, HclFile, Label, Literal, Property } from "./ast";
import type { RawNode } from "./grammar";
import { NativeAttribute, NativeBlock, type NativeFile, type NativeItem } from "./items";
import { hclSyntaxError } from "./masks";
import { parseRaw } from "./raw";
import { buildTemplate } from "./templates";

/** Throws `NotChecked` for a syntax error, also one that the grammar lets through. `loadGrammar` comes first. */
export function parseHcl(source: Source): NativeFile {
  const { root, comments } = parseRaw(source);
  const items: NativeItem[] = [];
  const file = { source, items, comments };
  const [body] = root.children;
  if (body && body.type !== "body") throw hclSyntaxError(source, body.start);
  for (const item of buildBody(file, body?.children ?? [])) items.push(item);
  return file;
}

function buildBody(file: HclFile, nodes: readonly RawNode[]): NativeItem[] {
  const names = new Set<string>();
  return nodes.map((node, index) => {
    const previous = nodes[index - 1];
    if (previous) requireLineBreak(file, previous, node);
    if (node.type === "block") return buildBlock(file, node);
    const attribute = buildAttribute(file, node);
    if (names.has(attribute.name)) throw hclSyntaxError(file.source, node.start, "HCL takes each argument only once");
    names.add(attribute.name);
    return attribute;
  });
}

function buildAttribute(file: HclFile, node: RawNode): NativeAttribute {
  const [name, value] = [childOf(node, 0), childOf(node, 2)];
  requireOneLine(file, name, value);
  return new NativeAttribute(file, node, wordAt(file, name), buildExpression(file, value));
}

function buildBlock(file: HclFile, node: RawNode): NativeBlock {
  const brace = node.children.findIndex(({ type }) => type === "block_start");
  const [type, open, body] = [childOf(node, 0), childOf(node, brace), childOf(node, brace + 1)];
  requireOneLine(file, type, open);
  const labels = node.children.slice(1, brace).map((label) => buildLabel(file, label));
  const items = body.type === "body" ? buildBody(file, body.children) : [];
  const { start, end } = node;
  return new NativeBlock(file, { start, end, type: wordAt(file, type), labels, open: open.start }, items);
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

const SUFFIXES = new Set(["get_attr", "index", "splat"]);

function childOf(node: RawNode, index: number): RawNode {
  const child = node.children.at(index);
  if (!child) throw new Error(`The HCL grammar gave a ${node.type} with no part ${index}.`);
  return child;
}

function wordAt(file: HclFile, { start, end }: Range): string {
  return file.source.text.slice(start, end);
}

// The grammar ignores line breaks, which HCL does not.

function requireOneLine(file: HclFile, first: Range, last: Range): void {
  const between = wordAt(file, { start: first.end, end: last.start }).replace(/\/\*[^]*?\*\//g, "");
  if (between.includes("\n")) throw hclSyntaxError(file.source, first.start, "this line of HCL is unfinished");
}

function requireLineBreak(file: HclFile, previous: Range, next: Range): void {
  if (wordAt(file, { start: previous.end, end: next.start }).includes("\n")) return;
  throw hclSyntaxError(file.source, next.start, "HCL needs a new line here");
}

function buildExpression(file: HclFile, node: RawNode): Expression {
  return buildTerm(file, node.children);
}

/** The grammar lays a term out flat: its start, or `(`, expression and `)`, and then each suffix. */
function buildTerm(file: HclFile, nodes: readonly RawNode[]): Expression {
  const [first, inner, close] = nodes;
  if (!first) throw new Error("The HCL grammar gave an empty expression.");
  const base: Expression =
    first.type === "(" && inner && close
      ? { kind: "parentheses", file, start: first.start, end: close.end, inner: buildExpression(file, inner) }
      : buildPrimary(file, first);
  const suffixes = nodes.filter(({ type }) => SUFFIXES.has(type)).flatMap(spreadSuffix);
  if (suffixes.length > LIMITS.nesting) {
    throw pastLimit(`a reference has more than ${LIMITS.nesting} steps`, file.source.locate(base.start, base.end));
  }
  return applySuffixes(file, base, suffixes);
}

/** The grammar puts every later step inside a splat. */
function spreadSuffix(node: RawNode): RawNode[] {
  if (node.type === "get_attr") return [node];
  const inner = childOf(node, 0);
  return node.type === "index" ? [inner] : [childOf(inner, 0), ...inner.children.slice(1).flatMap(spreadSuffix)];
}

function applySuffixes(file: HclFile, of: Expression, suffixes: readonly RawNode[]): Expression {
  const [suffix, ...rest] = suffixes;
  if (!suffix) return of;
  const { start } = of;
  if (suffix.type !== "[*]" && suffix.type !== ".*") {
    return applySuffixes(file, { kind: "access", file, start, end: suffix.end, of, key: keyOf(file, suffix) }, rest);
  }
  // The old form `.*` reaches only as far as the dots go.
  const stop = suffix.type === ".*" ? rest.findIndex(({ type }) => type !== "get_attr" && type !== "legacy_index") : -1;
  const reach = stop < 0 ? rest.length : stop;
  const item: Expression = { kind: "splat-item", file, start: suffix.start, end: suffix.end };
  const each = applySuffixes(file, item, rest.slice(0, reach));
  return applySuffixes(file, { kind: "splat", file, start, end: each.end, of, each }, rest.slice(reach));
}

function keyOf(file: HclFile, suffix: RawNode): Expression {
  if (suffix.type === "new_index") return buildExpression(file, childOf(suffix, 1));
  if (suffix.type === "get_attr") return literal(file, childOf(suffix, 1), "string");
  return literal(file, { start: suffix.start + wordAt(file, suffix).search(/\D\d+$/) + 1, end: suffix.end }, "number");
}

function literal(file: HclFile, range: Range, type: Literal["type"]): Literal {
  return { kind: "literal", file, start: range.start, end: range.end, type, text: wordAt(file, range) };
}

function buildPrimary(file: HclFile, node: RawNode): Expression {
  const at = { file, start: node.start, end: node.end };
  switch (node.type) {
    case "numeric_lit":
      return literal(file, node, "number");
    case "bool_lit":
      return literal(file, node, "boolean");
    case "null_lit":
      return literal(file, node, "null");
    case "string_lit":
    case "quoted_template":
      return buildTemplate(file, node, (inner) => buildExpression(file, inner));
    case "variable_expr":
      return { kind: "name", ...at, name: wordAt(file, node) };
    case "tuple":
      return { kind: "tuple", ...at, items: expressionsIn(file, node) };
    case "object":
      return { kind: "object", ...at, properties: buildProperties(file, node) };
    case "function_call": {
      const list = childOf(node, 2);
      const spreads = list.children.some(({ type }) => type === "ellipsis");
      return { kind: "call", ...at, name: wordAt(file, childOf(node, 0)), args: expressionsIn(file, list), spreads };
    }
    case "for_tuple_expr":
    case "for_object_expr":
      return buildFor(file, node);
    case "conditional": {
      const part = (index: number): Expression => buildExpression(file, childOf(node, index));
      return chain(part(0), part(2), part(4));
    }
    case "unary_operation":
    case "binary_operation":
      return buildOperation(file, node);
    default:
      // The remaining types only wrap one of the above.
      return buildPrimary(file, childOf(node, 0));
  }
}

/** The grammar reads `a ? b : c ? d : e` as `(a ? b : c) ? d : e`; HCL groups from the right. */
function chain(condition: Expression, whenTrue: Expression, whenFalse: Expression): Conditional {
  const { end } = whenFalse;
  if (condition.kind === "conditional") {
    return { ...condition, end, whenFalse: chain(condition.whenFalse, whenTrue, whenFalse) };
  }
  return { kind: "conditional", file: condition.file, start: condition.start, end, condition, whenTrue, whenFalse };
}

function buildOperation(file: HclFile, node: RawNode): Expression {
  const { start, end, children } = node;
  const index = children.findIndex(({ type }) => /^[-+*/%<>=!&|]+$/.test(type));
  const left = index > 0 ? buildTerm(file, children.slice(0, index)) : undefined;
  const right = buildTerm(file, children.slice(index + 1));
  return { kind: "operation", file, start, end, operator: childOf(node, index).type, left, right };
}

function expressionsIn(file: HclFile, node: RawNode): Expression[] {
  return node.children.filter(({ type }) => type === "expression").map((child) => buildExpression(file, child));
}

function buildProperties(file: HclFile, node: RawNode): Property[] {
  return node.children.flatMap((element, index): Property[] => {
    if (element.type !== "object_elem") return [];
    const previous = childOf(node, index - 1);
    if (previous.type === "object_elem") requireLineBreak(file, previous, element);
    const [written, value] = [buildExpression(file, childOf(element, 0)), buildExpression(file, childOf(element, 2))];
    const isWord = written.kind === "name" || (written.kind === "literal" && /^(null|boolean)$/.test(written.type));
    const key = isWord ? literal(file, written, "string") : written;
    return [{ kind: "property", file, start: element.start, end: element.end, key, value }];
  });
}

function buildFor(file: HclFile, node: RawNode): ForExpression {
  const intro = childOf(node, 1);
  const names = intro.children.filter(({ type }) => type === "identifier").map((name) => wordAt(file, name));
  const [first, second] = expressionsIn(file, node);
  const filter = node.children.find(({ type }) => type === "for_cond");
  const value = second ?? first;
  if (!value) throw new Error("The HCL grammar gave a for expression with no result.");
  const grouped = node.children.some(({ type }) => type === "ellipsis");
  return {
    kind: "for",
    file,
    start: node.start,
    end: node.end,
    makes: second ? (grouped ? "groups" : "object") : "tuple",
    keyName: names.at(-2),
    valueName: names.at(-1) ?? "",
    collection: buildExpression(file, childOf(intro, -2)),
    key: second && first,
    value,
    condition: filter && buildExpression(file, childOf(filter, 1)),
  };
}
