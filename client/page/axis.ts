import type { Heading } from "../../server/src/placement/grid";

export interface Line<Item> {
  readonly item: Item;
  /** Before filtering. */
  readonly index: number;
  readonly key: string;
}

/** The rows or the columns that pass a filter, and which of them has the focus. Position 0 is that of the headings. */
export class Axis<Item extends Heading<number>> {
  lines: readonly Line<Item>[] = [];
  position = 1;
  /** Outlives a line that goes for a while, as one does in the middle of an edit. */
  private focusedKey?: string;

  constructor(private readonly nameOf: (item: Item) => string) {}

  update(items: readonly Item[], filter: string): void {
    const [wanted, seen] = [filter.trim().toLowerCase(), new Map<string, number>()];
    const all = items.map((item, index) => {
      const identity = [item.kind, this.nameOf(item), item.file].join("\0");
      const repeats = seen.get(identity) ?? 0;
      seen.set(identity, repeats + 1);
      return { item, index, key: `${identity}\0${repeats}` };
    });
    this.lines = all.filter(({ item }) => this.nameOf(item).toLowerCase().includes(wanted));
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
}
