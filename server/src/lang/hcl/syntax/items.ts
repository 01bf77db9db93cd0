// The attributes and blocks of the native syntax. They note who looks inside them, and are cheap to move.
import type { Range } from "../../../base/span";
import type { Attribute, Block, Expression, HclFile, Label, Property } from "./ast";
import { ITEMS, noteRead, VALUE } from "./reads";

export class NativeAttribute implements Attribute {
  readonly kind = "attribute";
  readonly start: number;
  readonly end: number;
  private expression: Expression;
  /** How far it has moved since `expression` was made, which may have been for an earlier text of the file. */
  private distance: number;

  constructor(
    readonly file: HclFile,
    { start, end }: Range,
    readonly name: string,
    value: Expression,
    distance = 0,
  ) {
    [this.start, this.end, this.expression, this.distance] = [start, end, value, distance];
  }

  get value(): Expression {
    noteRead(this, VALUE);
    if (this.expression.file !== this.file) {
      this.expression = movedNode(this.expression, this.file, this.distance);
      this.distance = 0;
    }
    return this.expression;
  }

  moved(file: HclFile, by: number): NativeAttribute {
    return new NativeAttribute(file, movedRange(this, by), this.name, this.expression, this.distance + by);
  }
}

type Header = Pick<Block, "start" | "end" | "type" | "labels" | "open">;

export class NativeBlock implements Block {
  readonly kind = "block";
  readonly start: number;
  readonly end: number;
  readonly type: string;
  readonly labels: readonly Label[];
  readonly open: number;

  constructor(
    readonly file: HclFile,
    { start, end, type, labels, open }: Header,
    /** Its items, for a search that notes what it looks for. */
    readonly unnotedItems: readonly NativeItem[],
  ) {
    [this.start, this.end, this.type, this.labels, this.open] = [start, end, type, labels, open];
  }

  get items(): readonly NativeItem[] {
    noteRead(this, ITEMS);
    return this.unnotedItems;
  }

  moved(file: HclFile, by: number): NativeBlock {
    const labels = this.labels.map((label) => ({ ...movedRange(label, by), text: label.text }));
    const header = { start: this.start + by, end: this.end + by, type: this.type, labels, open: this.open + by };
    const items = this.unnotedItems.map((item) => item.moved(file, by));
    return new NativeBlock(file, header, items);
  }
}

export type NativeItem = NativeAttribute | NativeBlock;

export interface NativeFile extends HclFile {
  readonly items: readonly NativeItem[];
}

export function movedRange({ start, end }: Range, by: number): Range {
  return { start: start + by, end: end + by };
}

function movedNode<T extends Expression | Property>(node: T, file: HclFile, by: number): T {
  const copy: Record<string, unknown> = { ...node, file, start: node.start + by, end: node.end + by };
  for (const [name, part] of Object.entries(copy)) {
    if (Array.isArray(part)) copy[name] = part.map((child: Expression | Property) => movedNode(child, file, by));
    else if (typeof part === "object" && part !== file) copy[name] = movedNode(part as Expression, file, by);
  }
  return copy as T;
}
