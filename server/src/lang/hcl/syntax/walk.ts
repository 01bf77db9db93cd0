// Looks things up in an HCL syntax tree.
import { indexAt } from "../../../base/lines";
import { memoizeByIdentity } from "../../../base/memoize";
import { encloses, type Range, type Span } from "../../../base/span";
import type { Attribute, Block, Expression, HclFile, HclNode, Item, Property } from "./ast";
import { NativeBlock } from "./items";
import { noteRead, TEXT } from "./reads";

/** Anything with attributes and blocks: a block or a file. */
export interface Body {
  readonly items: readonly Item[];
}

export function attributeOf(body: Body | undefined, name: string): Attribute | undefined {
  return searched(body, name).find((item): item is Attribute => item.kind === "attribute" && item.name === name);
}

export function blocksOf(body: Body | undefined, type: string): Block[] {
  return searched(body, type).filter((item): item is Block => item.kind === "block" && item.type === type);
}

/** The items, for a search that no item of another name matters to. */
function searched(body: Body | undefined, name: string): readonly Item[] {
  if (!(body instanceof NativeBlock)) return body?.items ?? [];
  noteRead(body, name);
  return body.unnotedItems;
}

export function labelOf(block: Block, index = 0): string {
  return block.labels[index]?.text ?? "";
}

export function isDynamic(item: Item): boolean {
  return item.kind === "block" && item.type === "dynamic" && item.labels.length === 1;
}

/** An attribute's name, or the type of the blocks that a block stands for. */
export function nameOf(item: Item): string {
  if (item.kind === "attribute") return item.name;
  return isDynamic(item) ? labelOf(item) : item.type;
}

export function nameRangeOf(item: Item): Range {
  const label = item.kind === "block" && isDynamic(item) ? item.labels[0] : undefined;
  return label ?? item.nameRange ?? { start: item.start, end: item.start + nameOf(item).length };
}

export function stringLiteralOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" && expression.type === "string" ? expression.text : undefined;
}

/** The node in the text that was parsed as HCL, which for a part of a JSON string is not the file's. */
export function originalOf<T extends HclNode>(node: T): T {
  return (node.original as T | undefined) ?? node;
}

export function textOf(node: HclNode): string {
  noteRead(node, TEXT);
  const { file, start, end } = originalOf(node);
  return file.source.text.slice(start, end);
}

export function spanOf(node: HclNode, range: Range = node): Span {
  return node.file.source.locate(range.start, range.end);
}

/** The name and constant keys of a reference such as `spec[0].name`; undefined for any other expression. */
export function stepsOf(expression: Expression): string[] | undefined {
  const keys: string[] = [];
  let rest = expression;
  for (; rest.kind === "access"; rest = rest.of) {
    if (rest.key.kind !== "literal") return undefined;
    keys.unshift(rest.key.text);
  }
  return rest.kind === "name" ? [rest.name, ...keys] : undefined;
}

export function childrenOf(node: HclNode): readonly HclNode[] {
  switch (node.kind) {
    case "block":
    case "tuple":
      return node.items;
    case "attribute":
      return [node.value];
    case "property":
      return [node.key, node.value];
    case "object":
      return node.properties;
    case "template":
      return node.parts;
    case "access":
      return [node.of, node.key];
    case "splat":
      return [node.of, node.each];
    case "call":
      return node.args;
    case "for":
      return [node.collection, node.key, node.value, node.condition].filter((child) => child !== undefined);
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "operation":
      return node.left ? [node.left, node.right] : [node.right];
    case "parentheses":
      return [node.inner];
    case "literal":
    case "name":
    case "splat-item":
      return [];
  }
}

/** A copy of a node, with each child replaced by one of its own kind. */
export function mapChildren<T extends Expression | Property>(
  node: T,
  replace: <Child extends Expression | Property>(child: Child) => Child,
): T {
  const children = new Set<unknown>(childrenOf(node));
  const copy = (part: unknown): unknown =>
    Array.isArray(part) ? part.map(copy) : children.has(part) ? replace(part as Expression | Property) : part;
  return Object.fromEntries(Object.entries(node).map(([name, part]) => [name, copy(part)])) as unknown as T;
}

/** Whether it refers to nothing, and so is the same under any inputs. */
export function isConstant(node: HclNode): boolean {
  if (node.kind === "name" || node.kind === "call" || (node.kind === "block" && isDynamic(node))) return false;
  return childrenOf(node).every(isConstant);
}

/** The nodes around this one, the outermost first. */
export function ancestorsOf(node: HclNode): HclNode[] {
  const ancestors: HclNode[] = [];
  for (let level: readonly HclNode[] = [topItemOf(node) ?? []].flat(); ;) {
    const next = level.find((candidate) => encloses(candidate, node));
    if (!next || (next.kind === node.kind && encloses(node, next))) return ancestors;
    ancestors.push(next);
    level = childrenOf(next);
  }
}

/** The item at the top level of the file that a node lies in. */
export function topItemOf(node: HclNode): Item | undefined {
  const { items, starts } = itemsInOrder(node.file);
  const item = items[indexAt(starts, node.start)];
  return item && encloses(item, node) ? item : undefined;
}

const itemsInOrder = memoizeByIdentity((file: HclFile) => {
  const items = file.items.toSorted((a, b) => a.start - b.start);
  return { items, starts: items.map(({ start }) => start) };
});

export function hasComment(node: HclNode): boolean {
  return node.file.comments.some((comment) => encloses(node, comment));
}

export interface Reference {
  readonly node: HclNode;
  /** The name, and the constant keys that follow it. */
  readonly steps: readonly string[];
}

export function referencesIn(nodes: readonly HclNode[]): Reference[] {
  const references: Reference[] = [];
  const pending = [...nodes];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const steps = node.kind === "name" || node.kind === "access" ? stepsOf(node) : undefined;
    if (steps) references.push({ node, steps });
    else for (const child of childrenOf(node)) pending.push(child);
  }
  return references;
}
