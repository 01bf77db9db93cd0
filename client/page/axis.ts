import { fullName } from "../../server/src/placement/grid";
import { Captions, type Named } from "./captions";

export interface Line<Item> {
  readonly item: Item;
  /** Before filtering. */
  readonly index: number;
  /** Stays the same through edits. */
  readonly key: string;
}

/** Each word of the filter has to be in its name, namespace or file. */
export function passes(filter: string): (heading: Named) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return (heading) => {
    const text = [fullName(heading), heading.namespace, heading.file].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

/** The rows or the columns that pass a filter, and which of them has the focus. Position 0 is that of the headings. */
export class Axis<Item extends Named> {
  all: readonly Line<Item>[] = [];
  lines: readonly Line<Item>[] = [];
  captions = new Captions([]);
  position = 1;
  private items: readonly Item[] = [];
  /** Outlives a line that goes for a while, as one does in the middle of an edit. */
  private focusedKey?: string;

  update(items: readonly Item[], filter: string): void {
    if (items !== this.items) [this.items, this.all, this.captions] = [items, linesOf(items), new Captions(items)];
    const isWanted = passes(filter);
    this.lines = this.all.filter(({ item }) => isWanted(item));
    const found = this.lines.findIndex(({ key }) => key === this.focusedKey) + 1;
    if (this.lines.length > 0) this.position = found || Math.min(this.position, this.lines.length);
  }

  moveTo(position: number): void {
    this.position = Math.max(0, Math.min(position, this.lines.length));
    this.focusedKey = this.at(this.position)?.key;
  }

  at(position: number): Line<Item> | undefined {
    return this.lines[position - 1];
  }

  /** For a position before filtering. The present one, if that line is filtered out. */
  positionOf(index: number | undefined): number {
    return this.lines.findIndex((line) => line.index === index) + 1 || this.position;
  }
}

function linesOf<Item extends Named>(items: readonly Item[]): Line<Item>[] {
  const seen = new Map<string, number>();
  return items.map((item, index) => {
    const identity = [item.kind, fullName(item), item.namespace, item.file].join("\0");
    const repeats = seen.get(identity) ?? 0;
    seen.set(identity, repeats + 1);
    return { item, index, key: `${identity}\0${repeats}` };
  });
}
