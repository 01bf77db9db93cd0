// One cached result, with its place in the graph of what was computed from what.

/** Stands in place of the value of a computation that threw. */
export class Failure {
  constructor(readonly error: unknown) {}
}

/** Stand in place of a value that is not computed yet, and of one that was let go to save memory. */
export const NOT_COMPUTED = Symbol("not computed");
export const RELEASED = Symbol("released");

/**
 * - `object`: may hold on to its inputs, as an evaluation holds trees. It has changed whenever one of them has.
 * - `data`: small and plain. If it comes out equal, it counts as unchanged.
 * - `content`: the same, but it is the text or the bytes of a file, and so may be large.
 */
export type CellKind = "object" | "data" | "content";

/** Most cells have a few neighbours, and for those an array takes a fraction of the memory of a set. */
export type Cells = readonly Cell[] | Set<Cell>;
const FEW = 16;
export const NO_CELLS: readonly Cell[] = [];

export class Cell {
  value: unknown = NOT_COMPUTED;
  /** The cells that the last computation read, in order. */
  inputs: Cells = NO_CELLS;
  readers: Cells = NO_CELLS;
  /** Something that it depends on, at any remove, has expired since it was last verified. */
  mayBeStale = true;
  /** Its last computation was paused, so its inputs are not all known. */
  isUnfinished = false;
  changedAt = 0;
  verifiedAt = 0;
  askedAt = 0;
  /** Whether it is a file's content, or an object made from some. */
  isBulky: boolean;
  /** For `Retention`: the step that last used it, or Infinity if it is to stay. */
  usedInStep = 0;
  /** For `Retention`: how often it was given up. */
  lapses = 0;
  /** What the disk said of the file when its content was read. It tells whether released content is still the same. */
  stamp: number | undefined;

  constructor(
    /** The map that has it under its key. */
    readonly table: Map<string, Cell>,
    readonly key: string,
    readonly kind: CellKind,
    /** A released object has none, since a closure may hold all that the value did. */
    public compute: ((previous: unknown, key: string) => unknown) | undefined,
  ) {
    this.isBulky = kind === "content";
  }

  get hasValue(): boolean {
    return this.value !== NOT_COMPUTED && this.value !== RELEASED;
  }

  get isRead(): boolean {
    return (this.readers instanceof Set ? this.readers.size : this.readers.length) > 0;
  }

  /** Of its content; 0 for any other value. */
  get size(): number {
    const { kind, value } = this;
    return kind === "content" && (typeof value === "string" || value instanceof Uint8Array) ? value.length : 0;
  }

  /** Returns whether the input is new. */
  addInput(input: Cell): boolean {
    if (this.inputs instanceof Set ? this.inputs.has(input) : this.inputs.includes(input)) return false;
    this.inputs = withCell(this.inputs, input);
    input.readers = withCell(input.readers, this);
    return true;
  }

  clearInputs(): void {
    for (const input of this.inputs) {
      if (input.readers instanceof Set) input.readers.delete(this);
      else input.readers = input.readers.toSpliced(input.readers.indexOf(this), 1);
    }
    this.inputs = NO_CELLS;
  }

  /** Takes it out of the cache. Nothing may read it. */
  remove(): void {
    this.clearInputs();
    this.value = NOT_COMPUTED;
    if (this.table.get(this.key) === this) this.table.delete(this.key);
  }
}

function withCell(cells: Cells, cell: Cell): Cells {
  if (cells instanceof Set) return cells.add(cell);
  // Unlike `push` and a spread, this leaves no spare room.
  return cells.length < FEW ? cells.toSpliced(cells.length, 0, cell) : new Set(cells).add(cell);
}
