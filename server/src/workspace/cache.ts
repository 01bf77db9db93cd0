import { isDeepStrictEqual } from "node:util";

interface Cell {
  compute: (previous: unknown) => unknown;
  readonly comparable: boolean;
  outcome?: { readonly value: unknown } | { readonly error: unknown };
  /** The cells that the last computation read, in order. */
  inputs: Set<Cell>;

  changedAt: number;
  verifiedAt: number;
}

/**
 * Results that know what they were computed from. Nothing is pushed when a file changes: the next request walks the
 * inputs of what it wants, and computes again only where one of them has come out different.
 */
export class Cache {
  private readonly cells = new Map<string, Cell>();
  private readonly expired = new Set<Cell>();
  private revision = 0;
  private changes = 0;
  private reader?: Cell;

  get<T>(key: string, compute: (previous: T | undefined) => T, comparable = false): T {
    const untyped = compute as Cell["compute"];
    const cell = this.cells.get(key) ?? {
      compute: untyped,
      comparable,
      inputs: new Set(),

      changedAt: 0,
      verifiedAt: -1,
    };
    cell.compute = untyped;
    this.cells.set(key, cell);
    this.refresh(cell);
    this.reader?.inputs.add(cell);
    if (!cell.outcome) throw new Error(`${key} depends on itself`);
    if ("error" in cell.outcome) throw cell.outcome.error;
    return cell.outcome.value as T;
  }

  /** Marks results that came from outside the cache as out of date. */
  expire(keys: Iterable<string>): void {
    this.revision++;
    for (const key of keys) {
      const cell = this.cells.get(key);
      if (cell) this.expired.add(cell);
    }
  }

  /** How often a result from outside has come out different. Those that are out of date are fetched again to see. */
  countChanges(): number {
    for (const cell of this.expired) this.refresh(cell);
    return this.changes;
  }

  keys(): Iterable<string> {
    return this.cells.keys();
  }

  private refresh(cell: Cell): void {
    if (cell.verifiedAt === this.revision) return;
    const since = cell.verifiedAt;
    cell.verifiedAt = this.revision;
    if (!cell.outcome || this.expired.has(cell) || this.hasChangedInput(cell, since)) this.run(cell);
  }

  private hasChangedInput(cell: Cell, since: number): boolean {
    for (const input of cell.inputs) {
      this.refresh(input);
      if (input.changedAt > since) return true;
    }
    return false;
  }

  private run(cell: Cell): void {
    const [outer, previous] = [this.reader, cell.outcome];
    this.reader = cell;
    cell.inputs = new Set();
    const wasExpired = this.expired.delete(cell);
    try {
      cell.outcome = { value: cell.compute(previous && "value" in previous ? previous.value : undefined) };
    } catch (error) {
      cell.outcome = { error };
    }
    this.reader = outer;
    if (cell.comparable && previous && isDeepStrictEqual(previous, cell.outcome)) cell.outcome = previous;
    else {
      cell.changedAt = this.revision;
      if (wasExpired) this.changes++;
    }
  }
}
