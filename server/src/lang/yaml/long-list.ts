// Cuts what `kubectl get -o yaml` or `-o json` prints into parts, each a List of a few items. It goes by the layout
// alone. A cut in a wrong place leaves a part that does not parse, and so cannot pass for checked.
import { indexAt } from "../../base/lines";
import type { Source } from "../../base/source";
import { splitDocuments } from "./parse";

/** Text that may be too long for a string. It is measured in bytes, or in any other unit that no character is smaller than. */
export interface LongText {
  readonly size: number;
  /** One character for each unit. */
  raw(start: number, end: number): string;
  text(start: number, end: number): string;
}

/** Whole lines of a file, with the offset and the line, from 0, at which they start. */
export interface Passage {
  readonly text: string;
  readonly offset: number;
  readonly line: number;
}

/** A part's tree and values are garbage before they grow old. */
const PART_SIZE = 32 * 1024;
/** How far from either end the fields beside `items` are looked for. */
const MARGIN = 4096;

const YAML_ITEMS = /(?:^|\n)items:\r?\n(?=( *)- )/;
const JSON_ITEMS = /\n( +)"items": \[\r?\n(?=( +)\{)/;

interface Layout {
  /** All before the first item. */
  readonly head: string;
  /** What ends a part that is not the last. */
  readonly tail: string;
  /** A line break, and how an item starts. */
  readonly boundary: string;
  /** Of the first item. */
  readonly start: number;
}

/** Whether text starts like such a List, for a reader that cannot look ahead. */
export function startsLikeList(raw: string): boolean {
  const start = raw.slice(0, MARGIN);
  return YAML_ITEMS.test(start) || JSON_ITEMS.test(start);
}

export function isList(text: LongText): boolean {
  return layoutOf(text) !== undefined;
}

/** An offset into it is the start of a part plus the characters since, so offsets ascend, but may leave some numbers out. */
export class LongList {
  /** The line at which each part starts, as far as that has been asked. */
  private readonly lines: number[] = [];

  private constructor(
    private readonly whole: LongText,
    private readonly layout: Layout,
    private readonly starts: readonly number[],
  ) {}

  /** Undefined for any other text, and if one item is `longest` or more. */
  static split(whole: LongText, longest: number): LongList | undefined {
    const layout = layoutOf(whole);
    if (!layout) return undefined;
    const starts = [layout.start];
    for (let last = layout.start, from = last + PART_SIZE; from < whole.size;) {
      if (from - last >= longest) return undefined;
      const found = whole.raw(from, from + 2 * MARGIN + layout.boundary.length).indexOf(layout.boundary);
      if (found >= 0) starts.push((last = from + found + 1));
      from = found >= 0 ? last + PART_SIZE : from + 2 * MARGIN;
    }
    return new LongList(whole, layout, starts);
  }

  get length(): number {
    return this.starts.length;
  }

  /** The items of a part, as they are written. */
  itemsOf(part: number): string {
    return this.whole.text(this.startOf(part), this.startOf(part + 1));
  }

  /** The part as a document of its own, given its `items`. They can be edited if `whole` can. */
  sourceOf(part: number, items: string, whole: Omit<Source, "text">): Source {
    const { head, tail } = this.layout;
    const start = this.startOf(part);
    const closed = part === this.length - 1 ? items : withoutLastComma(items, this.layout) + tail;
    const offsetOf = (at: number): number => (at < head.length ? at : start + Math.min(at - head.length, items.length));
    return {
      text: head + closed,
      locate: (from, to) => whole.locate(offsetOf(from), offsetOf(to)),
      change: (from, to, text) =>
        from >= head.length && to <= head.length + items.length
          ? whole.change(offsetOf(from), offsetOf(to), text)
          : undefined,
    };
  }

  passageAt(offset: number, itemsOf: (part: number) => string): Passage {
    if (offset < this.layout.start) return { text: this.layout.head, offset: 0, line: 0 };
    const part = indexAt(this.starts, offset);
    for (let next = this.lines.length; next <= part; next++) {
      const above = this.whole.raw(next === 0 ? 0 : this.startOf(next - 1), this.startOf(next));
      this.lines.push((this.lines[next - 1] ?? 0) + countLineBreaks(above));
    }
    return { text: itemsOf(part), offset: this.startOf(part), line: this.lines[part] ?? 0 };
  }

  private startOf(part: number): number {
    return this.starts[part] ?? this.whole.size;
  }
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function layoutOf(whole: LongText): Layout | undefined {
  const first = whole.raw(0, MARGIN);
  const [yaml, json] = [YAML_ITEMS.exec(first), JSON_ITEMS.exec(first)];
  const items = yaml ?? json;
  if (!items) return undefined;
  const start = items.index + items[0].length;
  const head = whole.text(0, start);
  // The head goes before each part, and so must not be another document. The `---` of its own may be all that it has.
  if (splitDocuments(head).filter(({ start, end }) => /^\s*[^\s#]/m.test(head.slice(start, end))).length > 1)
    return undefined;
  const pattern = yaml ? /^kind: \w*List(?=\r?$)/m : new RegExp(`^${items[1] ?? ""}"kind": "\\w*List"`, "m");
  // kubectl sorts the fields, so `kind` comes after the items.
  const kind = pattern.test(head) ? "" : pattern.exec(whole.raw(Math.max(start, whole.size - MARGIN), whole.size))?.[0];
  if (kind === undefined) return undefined;
  return yaml
    ? { head, start, tail: `${kind}\n`, boundary: `\n${items[1] ?? ""}- ` }
    : { head, start, tail: `]${kind && ","}${kind}}`, boundary: `\n${items[2] ?? ""}{` };
}

function withoutLastComma(items: string, { boundary }: Layout): string {
  const comma = items.trimEnd().length - 1;
  return boundary.endsWith("{") && items[comma] === "," ? `${items.slice(0, comma)} ${items.slice(comma + 1)}` : items;
}
